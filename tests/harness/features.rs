//! Features as a third task, on a treebank's folder that has no manifest.

use crate::support::{Desk, Outcome};

const TRAIN: &str = "1 rosa rosa NOUN Case=Nom|Number=Sing, 2 rubet rubeo VERB Number=Sing|Person=3;\
                     1 uirum uir NOUN Case=Acc|Number=Sing, 2 que que CCONJ _, 3 amat amo VERB Number=Sing|Person=3";
const TEST: &str = "1-2 uirumque _ _ _, 1 uirum uir NOUN Case=Acc|Number=Sing, 2 que que CCONJ _, \
                    3 rosa rosa NOUN Case=Abl|Number=Sing, 4 amat amo VERB Number=Sing|Person=3";

/// CoNLL-U from `ID FORM LEMMA UPOS FEATS` rows. Commas separate words, and semicolons sentences.
fn conllu(sentences: &str) -> String {
    let line = |row: &str| {
        let (labels, features) = row.rsplit_once(' ').unwrap();
        format!("{}\t_\t{features}\t_\t_\t_\t_\n", labels.replace(' ', "\t"))
    };
    let sentence = |rows: &str| rows.split(", ").map(line).collect::<String>() + "\n";
    sentences.split(';').map(sentence).collect()
}

fn treebank() -> Desk {
    let desk = Desk::new();
    desk.write("UD_Tiny/xx_tiny-ud-train.conllu", conllu(TRAIN).repeat(10));
    desk.write("UD_Tiny/xx_tiny-ud-test.conllu", conllu(TEST));
    desk
}

#[track_caller]
fn run(desk: &Desk, arguments: &str) -> Outcome {
    desk.run(&format!("{arguments} --manifest UD_Tiny"))
}

/// The precision in the row UFeats of two files.
#[track_caller]
fn features_score(manifest: &str, gold: &str, system: &str) -> String {
    let desk = Desk::new();
    desk.write("gold.conllu", conllu(gold)).write("system.conllu", conllu(system));
    let table = desk.run(&format!("score gold.conllu system.conllu --manifest {manifest}"));
    let table = table.succeeds().stdout;
    let row = table.lines().find(|row| row.starts_with("UFeats")).unwrap();
    row.split('|').nth(1).unwrap().trim().to_owned()
}

#[test]
fn a_manifest_says_which_features_count_and_their_order_does_not() {
    let gold = "1 rosa rosa NOUN Case=Nom|Gender=Fem|InflClass=IndEurA";
    for (given, in_2022, in_a_treebank) in [
        ("InflClass=IndEurA|Gender=Fem|Case=Nom", "100.00", "100.00"),
        ("Case=Nom|InflClass=IndEurA", "100.00", "0.00"),
        ("Case=Nom|Gender=Fem", "0.00", "100.00"),
        ("Case=Voc|Gender=Fem|InflClass=IndEurA", "0.00", "0.00"),
    ] {
        let system = format!("1 rosa rosa NOUN {given}");
        let scores =
            ["evalatin-2022", "ud-latin-perseus"].map(|it| features_score(it, gold, &system));
        assert_eq!(scores, [in_2022, in_a_treebank], "{given}");
    }
}

#[test]
fn a_skipped_form_counts_in_neither_file() {
    let [gold, system] = ["Case=Nom", "Case=Acc"]
        .map(|case| format!("1 Tria tres NUM {case}, 2 uerba uerbum NOUN Case=Nom"));
    assert_eq!(features_score("evalatin-2022", &gold, &system), "100.00");
    assert_eq!(features_score("ud-latin-perseus", &gold, &system), "50.00");
}

#[test]
fn the_task_of_2020_says_that_it_leaves_features_out() {
    let desk = treebank();
    desk.write("a.conllu", conllu(TEST));
    let table = desk.run("score a.conllu a.conllu").succeeds().says(&["has features, which"]);
    assert!(!table.stdout.contains("UFeats"));
}

#[test]
fn features_and_multiword_tokens_pass_through_every_command() {
    let desk = treebank();
    run(&desk, "reproduce lookup --format csv")
        .prints(&["pos,lookup,100.00", "feats,lookup,75.00"]);
    assert!(desk.read("submissions/xx_tiny/lookup/submission.json").contains("\"format\": 2"));

    run(&desk, "export lookup --out out").succeeds();
    let exported = desk.read("out/feats_test_xx_tiny-ud-test_lookup_1_closed.conllu");
    assert!(
        exported.contains("1-2\tuirumque\t") && exported.contains("\trosa\t_\t_\t_\tCase=Nom|")
    );
    run(&desk, "validate out").succeeds();
    run(&desk, "import out --name mine --modality closed").succeeds();
    run(&desk, "score mine --format csv").prints(&["mine,feats,test,xx_tiny-ud-test,3,4,75.00"]);
    run(&desk, "table --format csv").prints(&["feats,mine,75.00"]);
    run(&desk, "compare mine lookup --resamples 40 --format csv").prints(&["feats,test,1,"]);
    run(&desk, "report --out report.html").succeeds();
    assert!(desk.read("report.html").contains("Features"));

    desk.write("gated/a.conllu", conllu(TEST));
    run(&desk, "check gated --update").succeeds();
    desk.write("gated/a.conllu", conllu(&TEST.replace("Abl", "Nom")));
    run(&desk, "check").fails().prints(&["feats", "75.00"]);
}

#[test]
fn errors_are_shown_by_feature_and_within_one() {
    let desk = treebank();
    run(&desk, "reproduce lookup").succeeds();
    run(&desk, "errors lookup --only features --format csv")
        .prints(&["Case,2,1,50.00", "Number,3,3,100.00"]);
    run(&desk, "errors lookup --feature Case --format csv").prints(&["Abl,0,0,1"]);
    run(&desk, "errors lookup --feature Kasus").fails_saying(&["no feature \"Kasus\"", "Case"]);
}

#[test]
fn a_run_without_features_keeps_the_first_format() {
    let desk = Desk::new();
    desk.on_sample("reproduce lookup").succeeds();
    assert!(desk.read("submissions/sample/lookup/submission.json").contains("\"format\": 1"));
}

#[test]
fn an_import_is_not_rescored_on_a_feature_that_it_was_stored_without() {
    let desk = Desk::new();
    let words = "1\tarma\tarma\tNOUN\t_\tCase=Acc|Number=Plur\t_\t_\t_\t_\n\n";
    let manifest = "format = 1\nname = 'own'\ntitle = 'Own'\nannotated = 'own'
        tasks = ['feats']\nscoring.features = ['Case']
        sources.own = { credit = 'Us', licence = 'CC0', from.folder = '.' }
        splits = [{ name = 'test', title = 'Test', texts = [{ name = 'Text', gold = 'gold' }] }]";
    desk.write("own/manifest.toml", manifest).write("own/gold", words).write("output", words);
    desk.run("import output --name mine --manifest own").succeeds();
    desk.write("own/gold", words.replace("Acc", "Nom"));
    desk.run("table --manifest own --format csv").succeeds().prints(&[",0.00,"]);
    desk.write("own/gold", words)
        .write("own/manifest.toml", manifest.replace("'Case'", "'Case', 'Number'"));
    desk.run("table --manifest own").fails_saying(&["mine was scored against other gold files"]);
}
