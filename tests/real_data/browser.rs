//! The HTML report in headless Chromium.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::printed;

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
  tell(seen);
});
</script>"##;

const LEADERBOARD_PROBE: &str = r##"<script>
const names = () => [...document.querySelectorAll("#board .system")].filter((row) => row.offsetParent).map((row) => row.cells[0].dataset.key).join(" ");
const sortByTags = () => { document.querySelector("#board thead tr:last-child th:last-child button").click(); return names(); };
const choose = (id, value) => { const control = document.getElementById(id); control.value = value; control.dispatchEvent(new Event("input")); return names(); };
addEventListener("load", () => tell({
  first: names(), falling: sortByTags(), rising: sortByTags(), found: choose("find", "WORST"), open: (choose("find", ""), choose("modality", "open")),
}));
</script>"##;

/// Measures the leaderboard in a frame as wide as a phone, since a headless window cannot be so narrow.
const PHONE_PROBE: &str = r##"<script>
if (self === top) addEventListener("load", () => {
  const frame = Object.assign(document.createElement("iframe"), { width: 390, srcdoc: "<!doctype html>" + document.documentElement.outerHTML });
  frame.addEventListener("load", () => {
    const page = frame.contentDocument;
    const select = page.getElementById("shown-task");
    const look = (task) => {
      select.value = task;
      select.dispatchEvent(new Event("input"));
      const figures = [...page.querySelector("#board .system").querySelectorAll("td")].filter((cell) => cell.offsetParent);
      const box = page.getElementById("board").parentElement;
      return { tasks: figures.map((cell) => cell.dataset.task).join(" "), scrolls: box.scrollWidth > box.clientWidth };
    };
    const seen = { hasControl: Boolean(select.offsetParent), lemma: look("Lemma"), pos: look("POS") };
    tell(seen);
  });
  document.body.append(frame);
});
</script>"##;

/// Puts a probe's findings in the place of the page, with nothing in them that HTML would escape.
const TELL: &str = r#"<script>
const tell = (seen) => { document.body.textContent = "seen:" + encodeURIComponent(JSON.stringify(seen)).replace(/%/g, "\\u00") + ":seen"; };
</script>"#;

pub fn chromium() -> Option<PathBuf> {
    crate::installed(&["chromium", "chromium-browser", "google-chrome"])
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
    let expected = json!({
        "title": "Results on the built-in sample (model-labelled)",
        "images": 0,
        "requests": 0,
        "sections": ["leaderboard", "confusion", "tags", "errors"],
        "all": 17,
        "lemmas": [HOSTILE],
        "typed": ["AUX"],
    });
    assert_eq!(seen(home.path(), PROBE), expected);
}

pub fn the_leaderboard_sorts_and_filters_within_each_modality() {
    let home = tempfile::tempdir().unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample/labelled/catullus.conllu");
    let gold = fs::read_to_string(sample).unwrap();
    let runs = [
        ("best", "closed", gold.clone()),
        ("worst", "closed", gold.replace("VERB", "AUX")),
        ("middle", "open", gold.replace("CCONJ", "ADV")),
    ];
    for (name, modality, labels) in runs {
        fs::write(home.path().join("out"), labels).unwrap();
        printed(
            home.path(),
            &format!("import out --name {name} --modality {modality} --manifest sample"),
        );
    }
    printed(home.path(), "report --out page.html --manifest sample");
    let expected = json!({
        "first": "best worst middle",
        "falling": "best worst middle",
        "rising": "worst best middle",
        "found": "worst",
        "open": "middle",
    });
    assert_eq!(seen(home.path(), LEADERBOARD_PROBE), expected);
}

pub fn on_a_phone_the_leaderboard_shows_one_task_and_does_not_scroll() {
    let home = tempfile::tempdir().unwrap();
    printed(home.path(), "report lookup sdc --out page.html");
    let expected = json!({
        "hasControl": true,
        "lemma": { "tasks": "Lemma Lemma Lemma", "scrolls": false },
        "pos": { "tasks": "POS POS POS", "scrolls": false },
    });
    assert_eq!(seen(home.path(), PHONE_PROBE), expected);
}

/// What a probe tells of the folder's `page.html`.
fn seen(home: &Path, probe: &str) -> Value {
    let page = fs::read_to_string(home.join("page.html")).unwrap();
    fs::write(home.join("probed.html"), page + TELL + probe).unwrap();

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
        .args(["--virtual-time-budget=5000", "--dump-dom"])
        .arg(format!("file://{}/probed.html", home.display()))
        .current_dir(home)
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let seen = dom.split("seen:").nth(1).and_then(|rest| rest.split(":seen").next());
    let seen = seen.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let seen: String = serde_json::from_str(&format!("\"{seen}\"")).unwrap();
    serde_json::from_str(&seen).unwrap()
}
