//! What users stored with format 1 opens whole. The worker's tests do the same for networks.

use std::fs;
use std::path::Path;

use evalatin::storage::visible_files;

use crate::support::Desk;

fn desk() -> Desk {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let desk = Desk::new();
    for file in visible_files(&fixture).unwrap() {
        desk.write(
            file.strip_prefix(&fixture).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
    desk
}

#[test]
fn submissions_recount_to_their_snapshot() {
    let desk = desk();
    desk.on_sample("check --exact").succeeds().says(&["figures that moved: 0"]);
    desk.on_sample("table --runs --format csv").succeeds().prints(&[
        "nmt (pos),",
        "joint-onnx,",
        "3936d46",
    ]);
}

#[test]
fn a_sweep_is_shown_and_is_what_the_same_command_gives_today() {
    let desk = desk();
    let stored = desk.on_sample("table --sweep grid").succeeds().prints(&["0.8187"]).stdout;
    assert_eq!(desk.on_sample("sweep grid.toml").succeeds().stdout, stored);
    assert!(!desk.path("submissions/sample/grid-best-2.toml").exists());
}

#[test]
fn a_finished_training_is_found_again_and_its_run_is_replaced_by_an_equal_one() {
    let desk = desk();
    let labels = || {
        let file = fs::File::open(desk.path("submissions/sample/lookup/predictions.tsv.gz"));
        std::io::read_to_string(flate2::read::GzDecoder::new(file.unwrap())).unwrap()
    };
    let before = labels();
    desk.on_sample("reproduce lookup").succeeds().says(&["training lookup: reused"]);
    assert!(labels() == before);
}
