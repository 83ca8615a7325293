//! A system with its own tokenisation gets one figure by every route: UD's F1 on a treebank, and
//! accuracy elsewhere.

use serde_json::Value;

use crate::support::{Desk, Outcome, sentence};

/// Five words. One has no lemma, and one no tag.
fn gold() -> String {
    sentence("1 arma arma NOUN, 2 uirumque _ NOUN, 3 cano cano VERB")
        + &sentence("1 tecum tu _, 2 eo eo VERB")
}

/// Seven words, of which three align and are right. F1 is 6 / 12, and recall 3 / 5.
fn split() -> String {
    sentence("1 arma arma NOUN, 2 uirum uir NOUN, 3 que que CCONJ, 4 cano cano VERB")
        + &sentence("1 te tu PRON, 2 cum cum ADP, 3 eo eo VERB")
}

/// A treebank's folder, and beside it a manifest that scores the same files by accuracy.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("UD/xx_tiny-ud-train.conllu", sentence("1 rosa rosa NOUN"));
    desk.write("UD/xx_tiny-ud-test.conllu", gold()).write("split", split());
    desk.write(
        "plain.toml",
        "format = 1\nname = 'plain'\ntitle = 'Plain'\nannotated = 'data'\n\
         training = [{ file = 'xx_tiny-ud-train.conllu' }]\n\
         sources.data = { credit = '', licence = '', from.folder = 'UD' }\n\
         splits = [{ name = 'test', title = 'Test', texts = [{ name = 'a', gold = 'xx_tiny-ud-test.conllu' }] }]",
    );
    desk
}

fn rows(desk: &Desk, arguments: &str) -> Vec<Value> {
    let json = desk.run(&format!("{arguments} --format json")).succeeds().stdout;
    json.parse::<Value>().unwrap()[0]["rows"].as_array().unwrap().clone()
}

#[test]
fn files_imports_and_commands_get_the_tasks_own_figure() {
    for (task, figure) in [("UD", 50.0), ("plain.toml", 60.0)] {
        let desk = desk();
        let rows = |arguments: &str| rows(&desk, &format!("{arguments} --manifest {task}"));
        desk.run(&format!("import split --name imported --manifest {task}")).succeeds();
        desk.write("command.toml", "format = 1\narchitecture = 'command'\ncommand = { arguments = ['/bin/cat', 'split'], timeout = 60 }");
        let reproduce = ["reproduce", "command.toml", "--manifest", task];
        Outcome::of(desk.command(env!("CARGO_BIN_EXE_evalatin")).args(reproduce)).succeeds();

        assert_eq!(rows("score UD/xx_tiny-ud-test.conllu split")[0]["accuracy"], figure);
        for system in ["split", "imported", "command"] {
            for options in ["", " --intervals"] {
                let row = &rows(&format!("table {system}{options}"))[0];
                assert_eq!([&row["lemma_test"], &row["pos_test"]], [figure; 2], "{system}");
            }
            assert_eq!(rows(&format!("score {system}"))[0]["accuracy"], figure, "{system}");
            for row in rows(&format!("compare {system}")) {
                assert_eq!(row["accuracy"], figure, "{system}");
            }
            let conventions = rows(&format!("errors {system} --only conventions"));
            assert_eq!(conventions[0]["strict_accuracy"], figure, "{system}");
        }
        desk.run(&format!("export imported --out out --manifest {task}"))
            .fails_saying(&["its own tokenisation"]);
    }
}

#[test]
fn a_treebanks_figure_is_the_f1_of_the_official_layout_and_says_so() {
    let desk = desk();
    desk.run("score UD/xx_tiny-ud-test.conllu split --manifest UD")
        .prints(&["Lemmas     |     42.86 |     60.00 |     50.00 |"]);
    desk.run("table split --manifest UD").prints(&["F1 in percent", "F1, mean over texts"]);
    desk.run("score split --manifest UD --format csv").prints(&[",3,5,50.00,7\n"]);
}

#[test]
fn a_word_that_aligns_matches_a_missing_gold_label_also_when_it_is_stored() {
    let desk = desk();
    let lemmas = sentence("1 arma arma _, 2 uirumque _ _, 3 cano cano _")
        + &sentence("1 tecum tu _, 2 eo eo _");
    desk.write("lemmas/a", &lemmas);
    // Here the tags come from the gold tokenisation, and the lemmas from another.
    let tags = sentence("1 arma _ NOUN, 2 uirumque _ NOUN, 3 cano _ VERB")
        + &sentence("1 tecum _ _, 2 eo _ VERB");
    let untagged = ["NOUN", "CCONJ", "VERB", "PRON", "ADP"]
        .iter()
        .fold(split(), |it, tag| it.replace(tag, "_"));
    desk.write("mixed/tags", tags).write("mixed/lemmas", untagged);
    for (folder, figure) in [("lemmas", 100.0), ("mixed", 60.0)] {
        desk.run(&format!("import {folder} --name stored-{folder} --manifest plain.toml"))
            .succeeds();
        for command in ["score", "compare"] {
            let rows = rows(&desk, &format!("{command} stored-{folder} --manifest plain.toml"));
            assert_eq!(rows[0]["accuracy"], figure, "{command} {folder}");
        }
    }
}

#[test]
fn an_import_from_before_f1_still_opens_with_a_caution() {
    let desk = desk();
    desk.run("import split --name old --manifest plain.toml").succeeds();
    desk.write("plain.toml", desk.read("plain.toml") + "\nscoring.metric = 'f1'");
    desk.run("table old --manifest plain.toml").prints(&["60.00", "import it again"]);
    desk.run("import split --name old --manifest plain.toml").succeeds();
    let table = desk.run("table old --manifest plain.toml").prints(&["50.00"]);
    assert!(!table.stdout.contains("Caution"));
}
