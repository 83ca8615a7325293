//! Another task needs a manifest and no code.

use crate::support::{Desk, repository_file, sentence};

/// The manifest that the manual gives as its example, with data for it.
fn task() -> Desk {
    let manual = repository_file("docs/manifests.md");
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let desk = Desk::new();
    desk.write("my-task/manifest.toml", example);
    desk.write(
        "my-task/data/train.conllu",
        sentence("1 arma arma NOUN, 2 que que CCONJ, 3 . . PUNCT, 4 uirum uir NOUN"),
    );
    desk.write(
        "my-task/data/test.conllu",
        sentence(
            "1-2 uirumque _ _, 1 uirum uir NOUN, 2 que que CCONJ, 3 cano cano VERB, 4 . . PUNCT",
        ),
    );
    desk
}

fn edit(desk: &Desk, old: &str, new: &str) {
    let manifest = desk.read("my-task/manifest.toml");
    assert!(manifest.contains(old), "{old}");
    desk.write("my-task/manifest.toml", manifest.replace(old, new));
}

#[test]
fn a_task_with_multiword_tokens_is_trained_scored_and_exported() {
    let desk = task();
    desk.run("reproduce lookup --manifest my-task --format csv")
        .prints(&["lemma,lookup,100.00", "pos,lookup,75.00"]);
    desk.run("export lookup --manifest my-task --out out").succeeds();
    assert!(
        desk.read("out/pos_test_Treebank_lookup_1_closed.conllu").contains("1-2\tuirumque\t_\t_\t")
    );
    desk.run("score out --manifest my-task --format csv")
        .prints(&["out,pos,test,Treebank,3,4,75.00"]);
}

#[test]
fn counts_against_other_gold_files_are_not_shown() {
    let desk = task();
    desk.run("reproduce lookup --manifest my-task").succeeds();
    desk.write(
        "my-task/data/test.conllu",
        desk.read("my-task/data/test.conllu").replace("VERB", "NOUN"),
    );
    desk.run("table --manifest my-task --format csv").says(&["scored anew"]).prints(&["100.00"]);
    let corrected = desk.read("my-task/data/test.conllu");
    desk.write("my-task/data/test.conllu", corrected.replace("\tcano\tcano", "\tcanto\tcano"));
    desk.run("table --manifest my-task")
        .fails_saying(&["lookup was scored against other gold files"]);
    desk.write("my-task/data/test.conllu", corrected);
    desk.run("reproduce lookup --manifest my-task --format csv")
        .says(&["reused"])
        .prints(&["pos,lookup,100.00"]);
}

#[test]
fn a_malformed_training_line_needs_a_declared_erratum() {
    let desk = task();
    desk.write(
        "my-task/data/train.conllu",
        desk.read("my-task/data/train.conllu").replace("\tuir\t", "\t"),
    );
    desk.run("train lookup --manifest my-task").fails_saying(&["train.conllu:4", "found 9"]);

    edit(
        &desk,
        "\"train.conllu\"",
        r#""train.conllu", errata = [{ line = 3, replace = "\tNOUN", with = "\tuir\tNOUN" }]"#,
    );
    desk.run("train lookup --manifest my-task")
        .fails_saying(&["train.conllu:3", "correct the erratum"]);
    edit(&desk, "line = 3", "line = 4");
    desk.run("reproduce lookup --manifest my-task --format csv").prints(&["lemma,lookup,100.00"]);
}

#[test]
fn a_faulty_manifest_is_refused_with_the_cause() {
    for (old, new, cause) in [
        ("format = 1", "format = 2", "upgrade evalatin"),
        ("training =", "trainig =", "unknown field `trainig`"),
        ("annotated = \"treebank\"", "annotated = \"other\"", "no source is called \"other\""),
        ("name = \"Treebank\"", "name = \"../x\"", "goes into file names"),
        ("name = \"Treebank\"", "name = \"test\"", "more than one split or text"),
        ("from.folder = \"data\"", "from.files = \"http://127.0.0.1:1\"", "needs `checksums`"),
    ] {
        let desk = task();
        edit(&desk, old, new);
        desk.run("table --manifest my-task").fails_saying(&["manifest.toml", cause]);
    }
}

#[test]
fn bacon_needs_raw_text() {
    task().run("train bacon --manifest my-task").fails_saying(&["bacon: it needs raw text"]);
}

#[test]
fn a_task_that_a_manifest_leaves_out_is_neither_learnt_nor_scored() {
    let desk = task();
    let manifest = desk.read("my-task/manifest.toml");
    desk.write("my-task/manifest.toml", format!("tasks = [\"pos\"]\n{manifest}"));
    desk.write("my-task/data/train.conllu", sentence("1 arma _ NOUN, 2 que _ CCONJ, 3 . _ PUNCT"));
    for command in ["reproduce lookup", "score lookup", "table"] {
        let table = desk.run(&format!("{command} --manifest my-task --format csv")).succeeds();
        assert!(table.stdout.contains("pos"), "{command}: {}", table.stdout);
        assert!(!table.stdout.contains("lemma"), "{command}: {}", table.stdout);
    }
}
