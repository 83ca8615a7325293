//! A treebank's folder as a task: which of its files count, and what can run on it.

use crate::support::{Desk, sample_text};

fn treebank(name: &str) -> Desk {
    let desk = Desk::new();
    desk.write(&format!("UD/{name}-ud-train.conllu"), sample_text("prose"));
    desk.write(&format!("UD/{name}-ud-test.conllu"), sample_text("nepos"));
    desk
}

#[test]
fn only_the_file_names_of_ud_count() {
    let desk = treebank("la_mine");
    let table = || desk.run("reproduce lookup --manifest UD --format csv").succeeds().stdout;
    let before = table();
    for name in [
        "la_mine-ud-test.pred.conllu",
        "la_mine-ud-test-udpipe.conllu",
        "la_mine-ud-test-2.conllu",
        "la_mine-ud-dev.system.conllu",
        "la_mine-ud-train-pred.conllu",
        "pred_la_mine-ud-test.conllu",
        "a.la_mine-ud-test.conllu",
    ] {
        desk.write(&format!("UD/{name}"), sample_text("john"));
    }
    assert_eq!(table(), before);

    desk.write("UD/la_mine-ud-train-a-1.conllu", sample_text("vulgate"));
    let training = desk.run("fetch --training --manifest UD").succeeds().stdout;
    assert_eq!(training.lines().count(), 2);
    desk.write("UD/my_output-ud-test.conllu", sample_text("john"));
    desk.run("table --manifest UD").fails_saying(&["several treebanks (la_mine, my_output)"]);
}

#[test]
fn a_run_on_other_gold_does_not_replace_the_earlier_one() {
    let desk = treebank("la_mine");
    desk.run("reproduce lookup --manifest UD").succeeds();
    let earlier = desk.read("submissions/la_mine/lookup/submission.json");
    desk.write("UD/la_mine-ud-test.conllu", sample_text("john"));
    let said = desk.run("reproduce lookup --manifest UD").says(&["gold files have changed"]).stderr;
    let (_, kept) = said.lines().find_map(|line| line.split_once("is kept in ")).unwrap();
    assert_eq!(desk.read(&format!("{kept}/submission.json")), earlier);
    assert_ne!(desk.read("submissions/la_mine/lookup/submission.json"), earlier);
}

#[test]
fn an_unknown_task_gets_the_list_of_built_in_ones() {
    let desk = Desk::new();
    desk.run("table --manifest evalatin-2019")
        .fails_saying(&["\"evalatin-2019\"", "evalatin-2020, evalatin-2022, evalatin-2024"]);
    desk.write("empty/notes.txt", "");
    desk.run("table --manifest empty").fails_saying(&["neither a manifest.toml nor a treebank"]);
    desk.write("UD/la_mine-ud-train.conllu", sample_text("prose"));
    desk.run("table --manifest UD").fails_saying(&["add la_mine-ud-test.conllu"]);
}

#[test]
fn what_can_run_on_another_language_does_and_the_rest_says_what_it_needs() {
    let desk = treebank("el_mine");
    let outcome = desk.run("reproduce lookup joint-closed bacon --manifest UD").fails();
    outcome.prints(&["lookup"]).says(&["joint-closed, bacon: it needs raw text in the treebank's"]);
    assert!(desk.path("submissions/el_mine/lookup").is_dir());
}

#[test]
fn without_a_training_file_the_message_names_that_file() {
    let desk = Desk::new();
    desk.write("UD/el_mine-ud-test.conllu", sample_text("nepos"));
    for systems in ["", "lookup "] {
        desk.run(&format!("reproduce {systems}--manifest UD"))
            .fails_saying(&["UD has no file el_mine-ud-train.conllu"]);
    }
}
