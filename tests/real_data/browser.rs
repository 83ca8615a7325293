//! The HTML report in headless Chromium.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

const HOSTILE: &str = "<script>document.title='pwned'</script><img/src=x>";

/// Uses the page as a reader would, and writes down what it sees.
const PROBE: &str = r##"<script>
const visible = () => [...document.querySelectorAll("#errors tbody tr")].filter((row) => row.offsetParent).map((row) => row.cells[5].textContent);
const choose = (id, value) => { const control = document.getElementById(id); control.value = value; control.dispatchEvent(new Event("input")); return visible(); };
addEventListener("load", () => {
  const seen = {
    title: document.title, images: document.images.length, requests: performance.getEntriesByType("resource").length,
    sections: [...document.querySelectorAll("section")].map((section) => section.id),
    all: visible().length, lemmas: choose("task", "lemma"), typed: (choose("task", ""), choose("words", "ODI verb")),
  };
  document.body.textContent = "seen:" + encodeURIComponent(JSON.stringify(seen)).replace(/%/g, "\\u00") + ":seen";
});
</script>"##;

pub fn chromium() -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH")?).collect();
    ["chromium", "chromium-browser", "google-chrome"]
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(|path| path.is_file())
}

pub fn the_report_filters_errors_keeps_text_as_text_and_asks_for_nothing() {
    let home = tempfile::tempdir().unwrap();
    let gold = fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("sample/labelled/catullus.conllu"),
    )
    .unwrap();
    let run = "<img src=y>";
    fs::write(
        home.path().join(run),
        gold.replace("amo\tamo", &format!("amo\t{HOSTILE}")).replace("VERB", "AUX"),
    )
    .unwrap();
    let mut report = Command::new(env!("CARGO_BIN_EXE_evalatin"));
    report
        .args(["report", run, "--out", "page.html", "--manifest", "sample"])
        .current_dir(&home)
        .env("EVALATIN_CACHE", home.path());
    assert!(report.status().unwrap().success());
    let page = fs::read_to_string(home.path().join("page.html")).unwrap();
    assert!(
        page.contains("default-src 'none'")
            && !page.contains("url(")
            && !page.contains("href=\"http")
    );
    fs::write(home.path().join("probed.html"), page + PROBE).unwrap();

    let mut browser = Command::new(chromium().unwrap());
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    browser.args([
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--user-data-dir=profile",
    ]);
    if rustix::process::geteuid().is_root() {
        browser.arg("--no-sandbox");
    }
    let output = browser
        .arg("--dump-dom")
        .arg(format!("file://{}/probed.html", home.path().display()))
        .current_dir(&home)
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let seen = dom.split("seen:").nth(1).and_then(|rest| rest.split(":seen").next());
    let seen = seen.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let seen: String = serde_json::from_str(&format!("\"{seen}\"")).unwrap();
    let expected = json!({
        "title": "Results on the built-in sample (model-labelled)",
        "images": 0,
        "requests": 0,
        "sections": ["leaderboard", "confusion", "tags", "errors"],
        "all": 17,
        "lemmas": [HOSTILE],
        "typed": ["AUX"],
    });
    assert_eq!(serde_json::from_str::<Value>(&seen).unwrap(), expected);
}
