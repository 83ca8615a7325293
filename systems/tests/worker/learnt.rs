//! An exported model is scored on no text that it has learnt, beyond what its task's split shares.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{evalatin, succeeded};

fn sample_text(name: &str) -> String {
    let labelled = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sample/labelled");
    fs::read_to_string(labelled.join(format!("{name}.conllu"))).unwrap()
}

/// A folder with a task of these files, a model of that task, and the recipe `model.toml` to score it.
fn exported(training: &str, test: &str) -> TempDir {
    let home = tempfile::tempdir().unwrap();
    let manifest = "format = 1\nname = 'mine'\ntitle = 'Mine'\nannotated = 'here'\n\
        training = [{ file = 'training' }]\nraw = [{ source = 'raw', format = 'plain' }]\n\
        splits = [{ name = 'test', title = 'Test', texts = [{ name = 'Text', gold = 'gold' }] }]\n\
        sources.here = { credit = 'Us', licence = 'CC0', from.folder = '.' }\n\
        sources.raw = { credit = 'Us', licence = 'CC0', from.folder = '.', checksums = 'sums' }";
    let raw = "fiat lux et facta est lux.\nfiat uoluntas tua et facta est.";
    for (name, contents) in [
        ("manifest.toml", manifest),
        ("training", training),
        ("gold", test),
        ("raw.txt", raw),
        ("sums", &format!("{}  raw.txt\n", evalatin::storage::Digest::of(raw))),
        ("model.toml", "format = 1\narchitecture = 'onnx'\nonnx.model = 'model.onnx'"),
    ] {
        fs::write(home.path().join(name), contents).unwrap();
    }
    let export = "export-model joint-closed --quick --set data.share=1 --set schedule.max_epochs=1 \
                  --out model.onnx --manifest .";
    succeeded(evalatin(home.path(), export).output());
    home
}

#[test]
fn a_text_that_was_learnt_one_word_to_a_sentence_is_refused_in_any_order() {
    let nepos = sample_text("nepos");
    let words = nepos.lines().filter_map(|line| line.split_once('\t'));
    let in_order = Vec::from_iter(words.map(|(_, columns)| format!("1\t{columns}\n\n")));
    let sorted = String::from_iter(BTreeSet::from_iter(in_order.clone()));
    for training in [in_order.concat(), sorted] {
        let home = exported(&(sample_text("prose") + &training), &sample_text("john"));
        let refusal = evalatin(home.path(), "reproduce model.toml").output().unwrap().stderr;
        let refusal = String::from_utf8(refusal).unwrap();
        assert!(refusal.contains("the model was trained on Nepos"), "{refusal}");
    }
}

#[test]
fn a_model_without_a_fingerprint_is_known_by_its_vocabulary() {
    let home = crate::released::home(None);
    let prose = sample_text("prose");
    let words = prose.lines().filter_map(|line| line.split_once('\t'));
    // Sorted, the words share no passage with the model's training text.
    let list = BTreeSet::from_iter(words.map(|(_, columns)| format!("1\t{columns}\n\n")));
    fs::write(home.path().join("la_list-ud-test.conllu"), String::from_iter(list)).unwrap();
    let outcome = evalatin(home.path(), "reproduce joint-onnx.toml --manifest .").output().unwrap();
    let refusal = String::from_utf8(outcome.stderr).unwrap();
    assert!(refusal.contains("the model was trained on la_list-ud-test"), "{refusal}");
}

#[test]
fn what_a_tasks_own_split_shares_is_reported_and_a_copy_is_refused() {
    let prose = sample_text("prose");
    let shared = String::from_iter(prose.split_inclusive("\n\n").take(6));
    let home = exported(&prose, &(shared + &sample_text("nepos")));
    let score =
        || evalatin(home.path(), "reproduce model.toml --manifest . --format json").output();
    let [table, _] = succeeded(score());
    assert!(table.contains("model: the task's own training set"), "{table}");

    fs::write(home.path().join("gold"), prose).unwrap();
    let refusal = String::from_utf8(score().unwrap().stderr).unwrap();
    assert!(refusal.contains("the model was trained on Text"), "{refusal}");
}
