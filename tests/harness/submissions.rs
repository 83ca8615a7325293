//! Storing, listing and exporting, with `lookup` on the sample task.

use std::fs;
use std::io::{self, Read};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{Desk, perfect_run};

const RECORD: &str = "submissions/sample/lookup/submission.json";

fn with_a_stored_run() -> Desk {
    let desk = Desk::new();
    desk.run("reproduce lookup --manifest sample")
        .succeeds()
        .says(&["stored submissions/sample/lookup"]);
    desk
}

#[test]
fn an_export_scores_as_the_submission_does() {
    let desk = with_a_stored_run();
    desk.run("export lookup --manifest sample --out out/lookup --team my_team --system-id 2")
        .prints(&["out/lookup/lemma_sample-verse_Catullus_my-team_2_closed.conllu\n"]);
    let exported = desk.read("out/lookup/pos_sample-prose_John_my-team_2_closed.conllu");
    assert!(exported.contains("\n1\tin\t_\tADP\t_\t_\t_\t_\t_\t_\n") && exported.ends_with("\n\n"));

    let scores = ["lookup", "submissions/sample/lookup", "out/lookup"].map(|reference| {
        let outcome =
            desk.run(&format!("score {reference} --manifest sample --format csv")).succeeds();
        assert_eq!(outcome.stderr, "", "{reference} is clean");
        outcome.stdout
    });
    assert_eq!([&scores[1], &scores[2]], [&scores[0]; 2]);
}

#[test]
fn an_export_overwrites_nothing_else() {
    let desk = with_a_stored_run();
    let taken = "out/pos_sample-verse_Catullus_lookup_1_closed.conllu";
    desk.write(taken, "corrected by me")
        .run("export lookup --manifest sample --out out")
        .fails_saying(&[taken]);
    assert_eq!(desk.read(taken), "corrected by me");
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 1);
}

#[test]
fn quick_runs_and_variants_leave_the_stored_run_alone() {
    let desk = with_a_stored_run();
    let before = desk.read(RECORD);
    desk.run("reproduce lookup --quick --manifest sample").prints(&["Quick runs", "Full runs"]);
    desk.run("reproduce lookup --set data.share=0.5 --manifest sample")
        .prints(&["lookup+data.share=0.5"]);
    assert_eq!(desk.read(RECORD), before);
    assert!(!desk.path("submissions/sample/lookup+quick").exists());
}

#[test]
fn only_a_run_of_the_same_recipe_is_replaced() {
    let desk = with_a_stored_run();
    desk.run("reproduce lookup --manifest sample")
        .succeeds()
        .says(&["training lookup: reused", "prediction lookup: reused"]);

    desk.write("lookup.toml", "extends = 'lookup'\ndata.share = 0.5");
    desk.run("reproduce lookup.toml --manifest sample")
        .fails_saying(&["holds something other than a run of this recipe"]);
    desk.run("reproduce lookup lookup.toml --manifest sample --submissions new")
        .fails_saying(&["two different recipes"]);

    desk.write("submissions/sample/lookup/notes.txt", "mine");
    desk.run("reproduce lookup --manifest sample").fails_saying(&["holds something other"]);
    assert_eq!(desk.read("submissions/sample/lookup/notes.txt"), "mine");
}

#[test]
fn a_damaged_or_newer_submission_is_refused() {
    let desk = with_a_stored_run();
    let labels = desk.path("submissions/sample/lookup/predictions.tsv.gz");
    let bytes = fs::read(&labels).unwrap();
    fs::write(&labels, &bytes[..bytes.len() - 10]).unwrap();
    desk.run("score lookup --manifest sample").fails_saying(&["predictions.tsv.gz", "damaged"]);

    desk.write(RECORD, desk.read(RECORD).replacen("\"format\": 1", "\"format\": 4", 1));
    desk.run("table --manifest sample").fails_saying(&[
        "submission.json",
        "format 4",
        "upgrade evalatin",
    ]);
}

#[test]
fn an_unknown_name_lists_the_known_ones() {
    let desk = Desk::new();
    desk.run("score bakon").fails_saying(&["\"bakon\"", "lookup"]);
    desk.run("table --paper wu").fails_saying(&["bacon, wu-nicolai"]);
}

#[test]
fn the_tables_need_no_data_and_no_checkout() {
    let desk = Desk::new();
    desk.run("table --all --format csv")
        .prints(&["\npos,bacon,", "\npos,udpipe2,,96.73,,,90.47,,,87.58,,open,\n"]);
    desk.run("table --paper wu-nicolai").prints(&[
        "Table 2: Classical",
        "Table 4: Cross-Time",
        "94.32",
    ]);
    // Both of our readings of his system stand beside his one figure.
    let bacon = desk.run("table --paper bacon --format csv").succeeds().stdout;
    assert_eq!(bacon.matches(",93.08,").count(), 2, "{bacon}");
    assert!(!desk.path("cache").exists());
}

#[test]
fn hidden_files_in_a_stored_run_neither_block_a_new_run_nor_are_lost() {
    let desk = with_a_stored_run();
    let hidden =
        [".DS_Store", ".notes/monday"].map(|name| format!("submissions/sample/lookup/{name}"));
    for file in &hidden {
        desk.write(file, "kept");
    }
    desk.on_sample("reproduce lookup").succeeds();
    assert_eq!(hidden.map(|file| desk.read(&file)), ["kept"; 2]);
}

#[test]
fn a_folder_with_a_stored_run_and_conllu_is_refused_by_every_command() {
    for file in ["mine.conllu", "deeper/unnamed"] {
        let desk = with_a_stored_run();
        let folder = "submissions/sample/lookup";
        desk.write(&format!("{folder}/{file}"), perfect_run());
        let commands = [
            "score",
            "compare",
            "errors",
            "validate",
            "check --update",
            "report --out page.html",
            "export --out out",
            "import --name new",
        ];
        for command in commands {
            desk.on_sample(&format!("{command} {folder}")).fails_saying(&["is ambiguous", file]);
        }
        desk.on_sample("score lookup").fails_saying(&["is ambiguous"]);
    }
}

#[test]
fn a_store_that_cannot_be_written_fails_before_the_training() {
    let desk = Desk::new();
    // Permissions would not stop root, but nobody can make a folder inside a file.
    let outcome = desk.write("file", "").on_sample("reproduce lookup --submissions file/runs");
    assert!(!outcome.stderr.contains("training"), "{outcome:#?}");
    outcome.fails_saying(&["cannot write into this folder"]);
}

#[test]
fn files_beyond_the_limits_are_refused() {
    let desk = with_a_stored_run();
    let mut bomb = GzEncoder::new(Vec::new(), Compression::fast());
    io::copy(&mut io::repeat(b'\n').take(128_000_001), &mut bomb).unwrap();
    desk.write("submissions/sample/lookup/predictions.tsv.gz", bomb.finish().unwrap());
    desk.on_sample("score lookup").fails_saying(&["predictions.tsv.gz", "more than 128 MB"]);

    desk.write(RECORD, desk.read(RECORD) + &" ".repeat(16_000_000));
    desk.on_sample("table").fails_saying(&["submission.json", "more than 16 MB"]);
}
