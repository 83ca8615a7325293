//! `evalatin score FOLDER`, on the sample task.

use crate::support::{Desk, Outcome, sample_text as text};

/// John with its pronouns and proper nouns called X, and the other two texts as they are.
fn run() -> [String; 3] {
    [text("john").replace("PRON", "X").replace("PROPN", "X"), text("nepos"), text("catullus")]
}

fn without_column(conllu: &str, column: usize) -> String {
    let blank = |line: &str| {
        let fields = line
            .split('\t')
            .enumerate()
            .map(|(index, field)| if index == column { "_" } else { field });
        fields.collect::<Vec<_>>().join("\t") + "\n"
    };
    conllu.lines().map(blank).collect()
}

fn score(files: &[(&str, &str)]) -> Outcome {
    let desk = Desk::new();
    for (name, contents) in files {
        desk.write(&format!("run/{name}"), contents);
    }
    desk.run("score run --manifest sample --format csv")
}

#[test]
fn a_split_has_its_mean_over_texts_and_its_token_weighted_figure() {
    let [john, nepos, catullus] = run();
    let outcome = score(&[("1", &john), ("2", &nepos), ("3", &catullus)]).succeeds();
    assert_eq!(outcome.stderr, "");
    insta::assert_snapshot!(outcome.stdout);
}

#[test]
fn the_spread_of_texts_over_files_does_not_matter() {
    let [john, nepos, catullus] = run();
    let expected = score(&[("1", &john), ("2", &nepos), ("3", &catullus)]).succeeds().stdout;
    let all = format!("{catullus}{john}{nepos}");
    let layouts: [&[(&str, &str)]; 4] = [
        &[("nepos.conllu", &john), ("deep/er/john.txt", &nepos), ("a b.CONLL", &catullus)],
        &[("all.conllu", &all), ("README.md", "# Our run\nIt took a day.\n"), (".DS_Store", "\0")],
        &[("lemma.conllu", &without_column(&all, 3)), ("pos.conllu", &without_column(&all, 2))],
        &[("all.conllu", &all), ("all (copy).conllu", &all)],
    ];
    for layout in layouts {
        assert_eq!(score(layout).succeeds().stdout, expected, "{}", layout[0].0);
    }
}

#[test]
fn a_missing_text_leaves_its_split_without_a_figure() {
    score(&[("1", &text("john")), ("3", &text("catullus"))]).says(&["Nepos is missing"]).prints(&[
        "pos,sample-prose,mean,,,\n",
        "pos,sample-prose,token-weighted,,,\n",
        "pos,sample-verse,mean,,,100.00\n",
    ]);
}

#[test]
fn a_task_that_was_not_attempted_has_no_figure() {
    score(&[("all", &without_column(&run().concat(), 2))])
        .says(&["the lemma task was not attempted"])
        .prints(&["lemma,sample-verse,mean,,,\n", "pos,sample-verse,mean,,,100.00\n"]);
}

#[test]
fn a_changed_text_is_compared_with_the_text_that_it_resembles() {
    let [john, nepos, catullus] = run();
    let (_, without_first_sentence) = nepos.split_once("\n\n").unwrap();
    score(&[("a", without_first_sentence)])
        .fails_saying(&["nepos.conllu:3: \"Hannibal", "run/a:3: \"si uerum"]);
    let respelt = format!("{john}{}", catullus.replace("\tuiuamus", "\tvivamus"));
    score(&[("a", &respelt)]).fails_saying(&["catullus.conllu:", "\"uiuamus mea", "\"vivamus mea"]);
    let extended = format!("{catullus}1\t.\t.\tPUNCT\n\n");
    score(&[("a", &extended)]).fails_saying(&["catullus.conllu:", "the text ends", "\".\""]);
}

#[test]
fn two_runs_in_one_folder_are_refused() {
    score(&[("new", &run()[0]), ("old", &text("john"))])
        .fails_saying(&["run/new and run/old", "pos labels of John"]);
}

#[test]
fn a_damaged_file_is_not_skipped() {
    let damaged = text("john").replace("\n3\t", "\n3 ");
    score(&[("john.txt", &damaged), ("nepos", &text("nepos"))]).fails_saying(&["john.txt:5"]);
    score(&[("john.conllu", ""), ("nepos", &text("nepos"))])
        .fails_saying(&["john.conllu: nothing was found"]);
}

#[test]
fn a_folder_without_conllu_is_refused() {
    score(&[("notes.txt", "Nothing here.")])
        .fails_saying(&["run: nothing was found", "skipped as not CoNLL-U"]);
}
