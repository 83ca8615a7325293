//! The submissions, snapshots, models and ONNX files of format 2, which added features.

use std::fs;
use std::path::Path;

use evalatin::dataset::{Dataset, Manifest};
use evalatin::storage::visible_files;
use evalatin::submission::{Hypothesis, Store};
use tempfile::TempDir;

use crate::released::put_in_place;
use crate::support::{evalatin, sample, succeeded};

const RUNS: [&str; 4] = ["lookup", "joint", "joint-onnx", "joint-int8"];

/// A user's folder with the fixture's task, recipes, runs, ONNX files and cache.
fn home() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/format-2");
    for file in visible_files(&fixture).unwrap() {
        let path = file.strip_prefix(&fixture).unwrap();
        // The tests' cache is the user's folder itself.
        let copy = home.path().join(path.strip_prefix("cache").unwrap_or(path));
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    home
}

fn run(home: &TempDir, arguments: &str) -> [String; 2] {
    succeeded(evalatin(home.path(), &format!("{arguments} --manifest task")).output())
}

/// Each word's hypotheses in a run.
fn stored(home: &TempDir, folder: &str, name: &str) -> Vec<Vec<Hypothesis>> {
    let manifest = Manifest::find(&home.path().join("task")).unwrap();
    let dataset = Dataset { manifest, ..sample(home.path()) };
    let texts: Vec<_> = dataset.all_blind().unwrap().iter().map(|(_, text)| text.blind()).collect();
    let run = Store::new(home.path().join(folder), "features").get(name).unwrap();
    run.predictions_for(0, &texts).unwrap().into_iter().flat_map(|text| text.0).collect()
}

#[test]
fn submissions_with_features_recount_to_their_snapshot() {
    let home = home();
    let [_, log] = run(&home, "check --exact");
    assert!(log.contains("figures that moved: 0"), "{log}");
    let [table, _] = run(&home, "table joint --format csv");
    assert!(table.contains("76.11"), "{table}");
}

#[test]
fn models_and_onnx_files_with_features_predict_as_they_did() {
    let home = home();
    // The joint system now trains differently, so its step has a new folder.
    put_in_place(&home, "joint.toml --manifest task", "training-c1c8923401cc");
    let recipes = "lookup joint.toml joint-onnx.toml joint-int8.toml";
    let [_, log] = run(&home, &format!("reproduce {recipes} --submissions new"));
    assert!(
        log.contains("training joint: reused") && log.contains("training lookup: reused"),
        "{log}"
    );
    for name in RUNS {
        let [old, new] = ["submissions/features", "new"].map(|folder| stored(&home, folder, name));
        assert_eq!(old.len(), new.len());
        for (old, new) in old.iter().zip(&new) {
            // Rounding differs between CPUs, so two that are nearly as likely may swap places.
            let same = new.iter().find(|one| one.labels == old[0].labels).unwrap();
            let [old, new] = [&old[0], same].map(|one| one.probability.map_or(0, |it| it.0));
            assert!(old.abs_diff(new) <= 100, "{name}: {old} {new}");
        }
    }
}
