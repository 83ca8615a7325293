//! Developing a system on the validation split, without the test set.

use std::fs;

use evalatin::corpus::{Document, Sentence};
use evalatin::dataset::{DataSettings, Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::storage::Cache;
use serde_json::Value;

use crate::support::{Desk, perfect_run, sample_text};

const SNAPSHOT: &str = "evalatin-scores.json";

/// The contents of the files that `fetch` names.
fn fetched(desk: &Desk, flags: &str) -> Vec<String> {
    let paths = desk.run(&format!("fetch {flags} --split validation")).succeeds().stdout;
    paths.lines().map(|path| fs::read_to_string(path).unwrap()).collect()
}

fn sorted(mut sentences: Vec<Sentence>) -> Vec<Sentence> {
    sentences.sort_by_key(|sentence| format!("{sentence:?}"));
    sentences
}

#[test]
fn fetch_hands_out_the_very_sentences_that_recipes_train_and_validate_on() {
    let desk = Desk::new();
    let fetcher = Fetcher::from_env(Cache::at(desk.path("cache")), Progress::silent());
    let dataset = Dataset { manifest: Manifest::find("sample".as_ref()).unwrap(), fetcher };
    let ours = DataSettings::default().divide(dataset.training().unwrap());
    let sentences = |flags| {
        let read = |text: String| {
            let (document, _) = Document::read("fetched", text.as_bytes()).unwrap();
            document.labelled(&dataset.manifest.tasks).unwrap()
        };
        sorted(fetched(&desk, flags).into_iter().flat_map(read).collect())
    };
    assert!(!ours.validation.is_empty());
    assert_eq!(sentences("--manifest sample"), sorted(ours.validation));
    assert_eq!(sentences("--manifest sample --training"), sorted(ours.train));
    let blind = fetched(&desk, "--manifest sample --blind").concat();
    assert!(!Document::read("blind", blind.as_bytes()).unwrap().0.has_labels_beyond(&[]));
}

#[test]
fn no_test_file_is_read() {
    let desk = Desk::new();
    let manifest = "format = 1\nname = 'mine'\ntitle = 'Mine'\nannotated = 'data'
training = [{ file = 'train.conllu' }]
sources.data = { credit = 'Us', licence = 'MIT', from.folder = '.' }
splits = [{ name = 'test', title = 'Test', texts = [{ name = 'Absent', gold = 'absent.conllu' }] }]";
    desk.write("task/manifest.toml", manifest).write("task/train.conllu", sample_text("vulgate"));
    let gold = fetched(&desk, "--manifest task").concat();
    desk.write("good/all", &gold).write("bad/all", gold.replace("VERB", "NOUN"));
    let commands = [
        "validate bad",
        "score bad",
        "import good --name mine",
        "compare mine bad",
        "table mine bad --against bad",
        "errors bad",
        "check bad --update",
        "check bad --exact",
    ];
    for command in commands {
        desk.run(&format!("{command} --manifest task --split validation")).succeeds();
    }
    desk.run("score bad --manifest task").fails_saying(&["absent.conllu"]);
}

#[test]
fn train_stores_a_run_with_the_figure_that_it_reports() {
    let desk = Desk::new();
    let rows = |command: &str| {
        let json = desk.on_sample(&format!("{command} --format json")).succeeds().stdout;
        serde_json::from_str::<Value>(&json).unwrap()[0]["rows"].clone()
    };
    let reported = rows("train lookup");
    desk.on_sample("train lookup --split validation").succeeds().says(&["reused"]);
    let stored = rows("table lookup --split validation");
    assert_eq!(stored[0]["lemma_validation"], reported[0]["accuracy"]);
    assert_eq!(stored[0]["pos_validation"], reported[1]["accuracy"]);
    desk.on_sample("table lookup").fails_saying(&["\"lookup\""]);
    // The validation sentences do not count as seen.
    let forms = rows("errors lookup --split validation --only forms");
    assert!(forms[2]["forms"] == "unseen" && forms[2]["words"].as_u64() > Some(0), "{forms}");

    for setting in ["data.fold=2", "data.share=0.5", "data.validation=0.05"] {
        desk.on_sample(&format!("train lookup --split validation --set {setting}"))
            .fails_saying(&["trained on part of the validation split"]);
    }
}

#[test]
fn train_runs_an_outside_command_on_it() {
    let desk = Desk::new();
    desk.write("answer", fetched(&desk, "--manifest sample").concat());
    let recipe = "format = 1\narchitecture = 'command'\ncommand = { arguments = ['/bin/cat', 'answer'], timeout = 60 }";
    desk.write("oracle.toml", recipe);
    desk.on_sample("train oracle.toml --split validation").succeeds().prints(&["100.00"]);
}

#[test]
fn it_is_refused_where_it_has_no_meaning() {
    let desk = Desk::new();
    desk.run("fetch --split validation --manifest evalatin-2024")
        .fails_saying(&["no training set"]);
    desk.on_sample("train joint-shipped --split validation").fails_saying(&["may have learnt"]);
    desk.on_sample("table --split validation,sample-verse").fails_saying(&["alone"]);
    desk.on_sample("fetch --training --split sample-verse").fails_saying(&["--split"]);
}

#[test]
fn one_snapshot_holds_several_tasks_and_a_bare_check_covers_them_all() {
    let desk = Desk::new();
    let gold = fetched(&desk, "--manifest sample").concat();
    desk.write("test/output/all", perfect_run()).write("dev/output/all", &gold);
    desk.on_sample("check test/output --update").succeeds();
    desk.on_sample("check dev/output --split validation").fails_saying(&["only on sample;"]);
    desk.on_sample("check dev/output --split validation --update").succeeds();
    let both = desk.read(SNAPSHOT);
    assert_eq!(serde_json::from_str::<Value>(&both).unwrap()["tasks"].as_array().unwrap().len(), 2);
    desk.run("check --update").succeeds();
    assert_eq!(desk.read(SNAPSHOT), both);

    desk.write("dev/output/all", gold.replace("VERB", "NOUN"));
    desk.on_sample("check").succeeds().says(&["sample-validation were not checked"]);
    desk.run("check --format csv").fails().prints(&[",fails,sample-validation\n"]);
}
