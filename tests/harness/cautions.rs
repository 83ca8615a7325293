//! What must be known about a run goes wherever its figures go.

use crate::claims::run;
use crate::support::{Desk, sentence};
use crate::verdicts::{desk, training};

/// Checks each kind of table, for the stored runs `a` and `b`.
#[track_caller]
fn assert_every_table_says(desk: &Desk, phrases: &[&str]) {
    for command in
        ["table", "table --runs", "compare", "compare a b --pairs", "score a", "errors a"]
    {
        desk.run(&format!("{command} --manifest .")).succeeds().prints(phrases);
        desk.run(&format!("{command} --manifest . --format csv")).succeeds().says(phrases).prints(
            &Vec::from_iter(phrases.iter().map(|phrase| phrase.trim_start_matches("Caution: "))),
        );
    }
    desk.run("check a --update --manifest .").succeeds().says(phrases);
    desk.run("report --out page.html --manifest .").succeeds();
    assert!(phrases.iter().all(|phrase| desk.read("page.html").contains(phrase)));
}

#[test]
fn a_runs_cautions_are_repeated() {
    let desk = desk("");
    desk.run("reproduce a.toml b.toml --manifest .").succeeds();
    let path = "submissions/toy/a/submission.json";
    let mut record: serde_json::Value = serde_json::from_str(&desk.read(path)).unwrap();
    record["provenance"]["cautions"] = ["it learnt Text"].into();
    assert_every_table_says(desk.write(path, record.to_string()), &["Caution: a: it learnt Text"]);
}

#[test]
fn runs_from_before_and_after_an_edit_of_the_training_data_are_told_apart() {
    let desk = desk("");
    let together = desk.run("reproduce a.toml b.toml --manifest .").succeeds();
    assert!(!together.stdout.contains("Caution"));
    desk.write("training", training() + &sentence("1 nova novus ADJ"));
    desk.run("reproduce b.toml --manifest .").succeeds();
    assert_every_table_says(&desk, &["Caution: trained on different training data", "): a ("]);
}

#[test]
fn so_are_runs_from_before_and_after_an_edit_of_extra_data() {
    let desk = desk("");
    desk.write("more.toml", "extends = 'lookup'\ndata.extra = ['more.conllu']");
    for (seed, word) in [(1, "1 nova novus ADJ"), (2, "1 vetera vetus ADJ")] {
        desk.write("more.conllu", sentence(word));
        desk.run(&format!("reproduce more.toml --seed {seed} --manifest .")).succeeds();
    }
    desk.run("compare --manifest .")
        .prints(&["different versions of `data.extra`", " more+seed=2 "]);
}

#[test]
fn the_remedy_for_an_import_works_after_a_correction_of_the_golds_words() {
    let desk = desk("");
    desk.write("out", run(0))
        .run("import out --name mine --modality closed --manifest .")
        .succeeds();
    // Stored labels are scored anew unless the words have changed.
    let respelt = |text: String| text.replace("\tcano\tcano", "\tcanto\tcano");
    desk.write("gold", respelt(run(1))).write("DIR", respelt(run(0)));
    let stderr = desk.run("table --manifest .").fails().stderr;
    let import = stderr.split('`').nth(1).unwrap().strip_prefix("evalatin ").unwrap();
    desk.run(&format!("{import} --manifest .")).succeeds();
    desk.run("table --manifest . --format csv").succeeds().prints(&["pos,mine,99.00"]);
}

#[test]
fn a_model_of_another_task_is_named_as_such() {
    let table = Desk::new().run("table --manifest evalatin-2022").succeeds();
    let table = table.prints(&["joint-shipped was trained for EvaLatin 2020"]);
    assert!(!table.stdout.contains("different training data"));
}
