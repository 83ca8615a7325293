//! A user's runs beside the reference runs, in a copy of the checkout's `submissions/lookup`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{evalatin, printed};

const RECORD: &str = "submissions/lookup/submission.json";

fn checkout() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir_all(home.path().join("submissions/lookup")).unwrap();
    for file in [RECORD, "submissions/lookup/predictions.tsv.gz"] {
        fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join(file), home.path().join(file)).unwrap();
    }
    home
}

pub fn a_rerun_in_a_checkout_stands_beside_the_reference() {
    let checkout = checkout();
    let home = checkout.path();
    let reference = fs::read(home.join(RECORD)).unwrap();
    fs::write(home.join("lookup.toml"), "extends = 'lookup'\ndata.share = 0.1").unwrap();
    let tables: serde_json::Value =
        serde_json::from_str(&printed(home, "reproduce lookup.toml --format json")).unwrap();
    let first = &tables.as_array().unwrap().last().unwrap()["rows"][0];
    assert!(first["new"].as_f64().unwrap() < first["reference"].as_f64().unwrap(), "{first}");
    assert_eq!(fs::read(home.join(RECORD)).unwrap(), reference);
    for name in ["submissions/lookup", "lookup@reference"] {
        let csv = printed(home, &format!("compare lookup {name} --resamples 40 --format csv"));
        assert!(csv.contains(&format!("lemma,classical,1,{name},")), "{csv}");
    }

    printed(home, "reproduce lookup.toml --replace-reference");
    assert_ne!(fs::read(home.join(RECORD)).unwrap(), reference);
    assert!(!home.join("submissions-reruns/lookup").exists());
}

pub fn the_built_in_run_does_not_stand_in_for_one_that_is_gone() {
    let checkout = checkout();
    let home = checkout.path();
    printed(home, "check submissions/lookup --update");
    fs::remove_dir_all(home.join("submissions/lookup")).unwrap();
    for command in ["check", "check lookup"] {
        let output = evalatin(home, command);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && stderr.contains("the stored run in"), "{stderr}");
    }
    printed(home, "check lookup --update");
    printed(home, "check --exact");

    fs::write(home.join("lookup.toml"), "extends = 'lookup'\ndata.share = 0.1").unwrap();
    printed(home, "reproduce lookup.toml");
    for (command, cause) in [("check", "run again"), ("check submissions/lookup", "out of bounds")]
    {
        let output = evalatin(home, command);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause)
        );
    }
}

pub fn a_quick_run_of_one_system_stands_beside_its_full_run() {
    let home = tempfile::tempdir().unwrap();
    let stdout = printed(home.path(), "reproduce lookup --quick");
    let (quick, full) = stdout.split_once("Full runs").unwrap();
    assert!(quick.contains("\n lookup ") && full.contains("\n lookup "), "{stdout}");
    assert!(stdout.lines().count() <= 16, "{stdout}");
}
