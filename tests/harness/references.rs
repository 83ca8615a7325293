//! Where a run goes when a reference run has its name, and what can be said without the data.

use std::fs;
use std::path::Path;

use evalatin::dataset::Manifest;
use evalatin::storage::visible_files;
use evalatin::submission::{Record, Store};

use crate::support::{Desk, repository_file};

const RECORD: &str = "submissions/lookup/submission.json";

/// Saves the reference's record with a mark, as a run that may replace only one with that mark.
fn rerun(store: &Store) -> Record {
    let mut record = store.get("lookup@reference").unwrap().record;
    record.provenance.recipe = "mine".into();
    store
        .save("lookup", &record, &[], &[Vec::new()], &Default::default(), &|stored| {
            *stored == record
        })
        .unwrap();
    record
}

#[test]
fn a_checkouts_reference_is_replaced_only_on_request() {
    let reference = repository_file(RECORD);
    let readme = repository_file("submissions/README.md");
    // The second checkout's run is not the one in this binary.
    for (stored, readme) in [(reference.clone(), ""), (reference + "\n", &readme)] {
        let desk = Desk::new();
        desk.write(RECORD, &stored).write("submissions/README.md", readme);
        let store = Store::new(desk.path("submissions"), Manifest::EVALATIN_2020);
        let record = rerun(&store);
        assert_eq!(desk.read(RECORD), stored);
        assert_eq!(store.get("lookup").unwrap().record, record);
        desk.run("table --format csv").prints(&["\npos,lookup,", "\npos,lookup@reference,"]);

        rerun(&store.replacing_references());
        assert!(desk.read(RECORD).contains("\"mine\""));
        assert!(!desk.path("submissions-reruns/lookup").exists());
    }
}

#[test]
fn outside_a_checkout_a_run_goes_into_the_store_and_the_reference_stays_reachable() {
    let desk = Desk::new();
    let store = Store::new(desk.path("submissions"), Manifest::EVALATIN_2020);
    let record = rerun(&store);
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
    assert_ne!(store.get("lookup@reference").unwrap().record, record);
    desk.on_sample("score lookup@reference").fails_saying(&["\"lookup@reference\""]);
}

#[test]
fn offline_a_quick_run_has_no_published_column_and_its_full_run_follows() {
    let stdout = Desk::new().run("reproduce lookup --quick").succeeds().stdout;
    let (quick, full) = stdout.split_once("Full runs on EvaLatin 2020").unwrap();
    assert!(quick.contains("\n lookup ") && !quick.contains("Published"), "{quick}");
    assert!(full.contains("85.30") && !full.contains("sdc"), "{full}");
}

#[test]
fn the_runs_that_the_binary_embeds_take_at_most_20_mb() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("submissions");
    let files = visible_files(&folder).unwrap();
    let bytes: u64 = files.iter().map(|file| file.metadata().unwrap().len()).sum();
    assert!((1..=20_000_000).contains(&bytes), "the reference runs take {bytes} bytes");
}
