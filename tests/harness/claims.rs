//! Verdicts follow the numbers.

use crate::support::{Desk, sentence};

pub const MANIFEST: &str = r#"
format = 1
name = "toy"
title = "Toy"
annotated = "here"
claims = "claims.toml"
training = [{ file = "gold" }]
splits = [{ name = "test", title = "Test", texts = [{ name = "Text", gold = "gold" }] }]
sources.here = { credit = "Us", licence = "CC0", from.folder = "." }
published = [{ system = "fair", source = "Us", pos = { test = 97.0 } }]
"#;

/// 50 sentences, in the first `wrong` of which the noun is given another lemma and tag.
pub fn run(wrong: usize) -> String {
    sentence("1 arma armo VERB, 2 cano cano VERB").repeat(wrong)
        + &sentence("1 arma arma NOUN, 2 cano cano VERB").repeat(50 - wrong)
}

#[test]
fn each_kind_of_check_can_go_either_way() {
    let desk = Desk::new();
    desk.write("manifest.toml", MANIFEST).write("gold", run(0));
    for (name, wrong) in [("good", 0), ("fair", 1), ("poor", 20)] {
        desk.write("out", run(wrong))
            .run(&format!("import out --name {name} --manifest ."))
            .succeeds();
    }
    let pairs = |kind: &str, pairs: &str| {
        format!("{kind} = {{ pairs = {pairs}, tasks = ['pos'], on = ['test'] }}")
    };
    let figure = |measure: &str, fields: &str| {
        format!("figure = {{ of.{measure} = {{ on = 'test', {fields} }}, is.above = 45 }}")
    };
    let cases = [
        ("figure = { of = 'tokens', is.exactly = 100 }".into(), "holds,100,100"),
        ("figure = { of = 'tokens', is.about = [98, 1.5] }".into(), "does not hold,98 ± 1.5,100"),
        (
            "accuracies = { systems = ['fair'], within.test = 2.5 }".into(),
            "holds,test ± 2.5,\"1 of 1 accuracies within tolerance; largest difference +2.00",
        ),
        ("accuracies = { systems = ['fair'], within.test = 1.5 }".into(), "does not hold,"),
        (pairs("better", "[['good', 'poor']]"), "holds,"),
        (pairs("better", "[['good', 'poor'], ['good', 'fair']]"), "undecided,"),
        (pairs("better", "[['good', 'fair'], ['poor', 'good']]"), "does not hold,"),
        (
            pairs("better", "[['good', 'absent']]"),
            "no runs,good above absent,needs a run of absent",
        ),
        (pairs("level", "[['good', 'fair']], within = 5"), "holds,"),
        // No significant difference is no proof that there is none.
        (pairs("level", "[['good', 'fair']]"), "undecided,"),
        (pairs("level", "[['good', 'poor']]"), "does not hold,"),
        (figure("gold_count", "tag = 'NOUN'"), "holds,above 45,50"),
        (
            figure("error_reduction", "systems = ['poor', 'fair'], task = 'pos'"),
            "holds,above 45,95",
        ),
        (
            figure("lemma_rate", "system = 'poor', form = 'arma', lemma = 'armo'"),
            "does not hold,above 45,40",
        ),
        (
            figure("share_of_tag_errors", "system = 'poor', confusions = [['NOUN', 'VERB']]"),
            "holds,above 45,100",
        ),
        (
            figure("share_of_lemma_errors", "system = 'poor', tags = ['VERB'], beside = []"),
            "does not hold,above 45,0",
        ),
        (
            figure(
                "matrix_gap",
                "system = 'poor', columns = ['NOUN', 'VERB'], rows.NOUN = [7, 16]",
            ),
            "does not hold,above 45,25",
        ),
        (figure("top_accuracy", "system = 'poor', n = 1"), "holds,above 45,80"),
        (
            figure("top_accuracy", "system = 'poor', n = 3"),
            "no runs,above 45,poor stores fewer than 3",
        ),
    ];
    let claims: String = cases
        .iter()
        .map(|(check, _)| format!("[[claims]]\npaper = 'P'\nsays = 'S'\ncheck.{check}\n"))
        .collect();
    let csv = desk
        .write("claims.toml", format!("format = 1\n{claims}"))
        .run("claims --manifest . --format csv")
        .succeeds()
        .stdout;
    assert_eq!(csv.lines().count(), 1 + cases.len());
    for (line, (check, expected)) in csv.lines().skip(1).zip(cases) {
        assert!(line.starts_with(&format!("P,S,{expected}")), "{check}: {line}");
    }
}

#[test]
fn a_search_claim_is_judged_by_its_sweep_and_gives_that_sweeps_size() {
    let desk = Desk::new();
    let training = (0..20).map(|word| sentence(&format!("1 w{} lemma{} NOUN", word % 5, word % 5)));
    desk.write("manifest.toml", MANIFEST.replace("file = \"gold\"", "file = \"training\""));
    desk.write("gold", run(0)).write("training", training.collect::<String>());
    let checks = [
        "published = 1",
        "published = 75, within = 6, sweep = 'grid'",
        "published = -1, within = 0.5, sweep = 'grid', correlation = 'data.share'",
    ];
    let claim =
        |check| format!("[[claims]]\npaper = 'P'\nsays = 'S'\ncheck.search = {{ {check} }}\n");
    desk.write("claims.toml", "format = 1\n".to_owned() + &checks.map(claim).concat());
    desk.run("claims --manifest .")
        .prints(&["names no sweep", "needs all trials of the sweep grid"]);

    desk.write(
        "grid.toml",
        "extends = 'lookup'\nsweep = { folds = 2, grid.data.share = [0.2, 1] }",
    );
    desk.run("sweep grid.toml --manifest .").succeeds();
    desk.run("claims --manifest . --format csv").prints(&[
        ",holds,75 ± 6,\"80.00 ",
        ",does not hold,'-1 ± 0.5,\"1.000 ",
        "(from 2 settings on 2 folds, 1 seed)",
    ]);
}
