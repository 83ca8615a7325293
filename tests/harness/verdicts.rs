//! The claims of a paper whose systems are rebuilt: which runs count, and what seeds do to a verdict.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::claims::{MANIFEST, run};
use crate::support::{Desk, sentence};

const PAPER: &str = "
format = 1
[[papers]]
name = 'P'
seed_spread = 'a'
search = 'whole.toml'
recipes = { a = 'a.toml', b = 'b.toml', both = 'both.toml' }
readings = [{ of = 'the design', because = 'it is open.', systems = ['b'] }]
";
const A_BEATS_B: &str = "better = { pairs = [['a', 'b']], tasks = ['pos'], on = ['test'] }";

pub fn training() -> String {
    (0..20).map(|word| sentence(&format!("1 w{} lemma{} NOUN", word % 5, word % 5))).collect()
}

/// A toy task with the recipes `a`, `b` and their ensemble, and a claim for each line of `checks`.
pub fn desk(checks: &str) -> Desk {
    let desk = Desk::new();
    let claim = |check| format!("[[claims]]\npaper = 'P'\nsays = 'S'\ncheck.{check}\n");
    let claims = match checks {
        "" => "format = 1\nclaims = []".to_owned(),
        _ => PAPER.to_owned() + &checks.lines().map(claim).collect::<String>(),
    };
    desk.write("manifest.toml", MANIFEST.replace("file = \"gold\"", "file = \"training\""))
        .write("gold", run(0))
        .write("training", training())
        .write("claims.toml", claims)
        .write("a.toml", "extends = 'lookup'\nreproduces = 'fair'")
        .write("b.toml", "extends = 'a.toml'\ndata.validation = 0.2")
        .write("both.toml", "format = 1\narchitecture = 'ensemble'\nensemble.members = ['a', 'b']")
        .write(
            "whole.toml",
            "extends = 'a.toml'\nsweep = { folds = 2, grid.data.share = [0.2, 1] }",
        );
    desk
}

/// Stores a run of a recipe under each seed from 1, with as many wrong words as are given for it.
fn store(desk: &Desk, recipe: &str, wrong: &[usize]) {
    for (seed, &wrong) in (1..).zip(wrong) {
        desk.run(&format!("reproduce {recipe}.toml --seed {seed} --manifest .")).succeeds();
        desk.write("out", run(wrong));
        desk.run("import out --name labels --replace --manifest . --submissions scratch")
            .succeeds();
        let name = if seed == 1 { recipe.to_owned() } else { format!("{recipe}+seed={seed}") };
        let labels = desk.path(&format!("submissions/toy/{name}/predictions.tsv.gz"));
        fs::copy(desk.path("scratch/labels/predictions.tsv.gz"), labels).unwrap();
    }
}

#[track_caller]
fn assert_finds(desk: &Desk, phrases: &[&str]) {
    desk.run("claims --manifest . --format csv").succeeds().prints(phrases);
}

#[test]
fn only_a_run_of_the_papers_recipe_on_the_manifests_data_counts() {
    let desk = desk("accuracies = { systems = ['a'], within.test = 2.5 }");
    assert_finds(&desk, &["no verdict", "needs, made as the paper describes: a (none is stored)"]);

    desk.write("hasty/a.toml", "extends = '../a.toml'\ndata.share = 0.5");
    desk.run("reproduce hasty/a.toml --manifest .").succeeds();
    assert_finds(&desk, &["no verdict", "(stored: other data)"]);

    desk.write("renamed.toml", "extends = 'a.toml'");
    store(&desk, "renamed", &[1, 5]);
    assert_finds(&desk, &[",holds,", "1 of 1 within; widest gap +0.00", "a has 2 seeds"]);

    desk.write("training", training() + &sentence("1 nova novus ADJ"));
    assert_finds(&desk, &["no verdict", "(stored: other training data)"]);
}

#[test]
fn the_cells_of_stored_systems_are_counted_while_others_are_missing() {
    let desk = desk("accuracies = { systems = ['a', 'b'], within.test = 2.5 }");
    store(&desk, "a", &[1]);
    assert_finds(&desk, &["no verdict", "1 of 1 within", "the verdict on all 2 needs"]);
    store(&desk, "b", &[9]);
    let count = "1 of 2 within; widest gap -6.00 (b, pos, test); mean absolute gap 4.00";
    assert_finds(&desk, &["not reproduced", count, "rests on our reading of the design"]);
    desk.run("claims --summary --manifest . --format csv").prints(&[count]);
}

#[test]
fn a_gap_that_sentences_bear_out_can_drown_in_the_spread_between_seeds() {
    let reduction = "{ systems = ['b', 'a'], on = 'test', task = 'pos' }";
    let desk = desk(&format!(
        "{A_BEATS_B}\nfigure = {{ of.error_reduction = {reduction}, is.about = [60, 5] }}"
    ));
    store(&desk, "b", &[30]);
    store(&desk, "a", &[12]);
    assert_finds(
        &desk,
        &["no verdict,\"each higher", "no verdict,60 ± 5,\"needs a under a second seed"],
    );

    store(&desk, "a", &[11, 12, 13]);
    let borrowed = "b has one seed and borrows the spread of a";
    assert_finds(
        &desk,
        &["holds,\"each higher", "+18.00 points", "holds,60 ± 5,60.00 (95%", borrowed],
    );

    store(&desk, "a", &[0, 12, 24]);
    assert_finds(&desk, &["within noise,\"each higher", "+18.00 points", "within noise,60 ± 5"]);

    store(&desk, "a", &[48, 49, 50]);
    assert_finds(&desk, &["not reproduced,\"each higher", "not reproduced,60 ± 5"]);
}

#[test]
fn a_figure_fails_only_beyond_the_spread_between_seeds() {
    let above_80 = |system| {
        let measure = format!("of.top_accuracy = {{ system = '{system}', on = 'test', n = 1 }}");
        desk(&format!("figure = {{ {measure}, is.above = 80 }}"))
    };
    let desk = above_80("a");
    for (wrong, finding) in [
        ([5, 10, 15], "holds,above 80,90 (seeds from 85.0 to 95.0)"),
        ([5, 10, 30], "within noise,above 80,85 (seeds from 70.0 to 95.0)"),
        ([10, 35, 45], "within noise,above 80,70 (seeds from 55.0 to 90.0)"),
        ([29, 30, 31], "not reproduced,above 80,70 (seeds from 69.0 to 71.0)"),
    ] {
        store(&desk, "a", &wrong);
        assert_finds(&desk, &[finding]);
    }

    let desk = above_80("b");
    store(&desk, "b", &[30]);
    store(&desk, "a", &[10]);
    assert_finds(&desk, &["no verdict", "needs a under a second seed"]);
    store(&desk, "a", &[5, 10, 15]);
    assert_finds(
        &desk,
        &["within noise", "70; b has one seed and borrows the spread of a (SD 5.0)"],
    );
    store(&desk, "a", &[9, 10, 11]);
    assert_finds(&desk, &["not reproduced", "(SD 1.0)"]);
}

#[test]
fn the_brief_answer_tells_several_tables_of_one_paper_apart() {
    let accuracies =
        |system| format!("accuracies = {{ systems = ['{system}'], within.test = 2.5 }}");
    let desk = desk(&["a", "b"].map(accuracies).join("\n"));
    desk.write("claims.toml", desk.read("claims.toml").replacen("'S'", "'Plain'", 1));
    store(&desk, "a", &[1]);
    store(&desk, "b", &[9]);
    desk.run("claims --brief --manifest . --format csv")
        .prints(&["holds: 1 of 1 within (Plain); not reproduced: 0 of 1 within (S)"]);
}

#[test]
fn an_ensemble_counts_only_while_it_is_made_of_runs_that_count() {
    let measure = "of.top_accuracy = { system = 'both', on = 'test', n = 1 }";
    let desk = desk(&format!("figure = {{ {measure}, is.at_most = 100 }}"));
    // `lookup` has no probabilities, which a member needs.
    let label_all = |member: &str, hypothesis: &str| {
        let mut labels = GzEncoder::new(Vec::new(), Compression::fast());
        labels.write_all(format!("{hypothesis}\n").repeat(100).as_bytes()).unwrap();
        desk.write(
            &format!("submissions/toy/{member}/predictions.tsv.gz"),
            labels.finish().unwrap(),
        );
    };
    desk.run("reproduce a.toml b.toml --manifest .").succeeds();
    label_all("a", "NOUN 9000 0+");
    label_all("b", "VERB 8000 0+");
    desk.run("reproduce both.toml --manifest .").succeeds();
    assert_finds(&desk, &[",holds,"]);
    label_all("b", "VERB 9900 0+");
    assert_finds(&desk, &["no verdict", "(stored: other members)"]);
}

#[test]
fn a_part_of_the_papers_search_gives_figures_but_no_verdict() {
    let desk = desk("search = { published = 75, within = 6, sweep = 'part' }");
    desk.write("part.toml", "extends = 'whole.toml'\nsweep.grid.data.share = [1]");
    desk.run("sweep part.toml --manifest .").succeeds();
    assert_finds(&desk, &["no verdict", "(from 1 setting on", "needs the sweep whole"]);
    desk.run("sweep whole.toml --manifest .").succeeds();
    assert_finds(&desk, &[",holds,", "(from 2 settings on"]);
}

#[test]
fn the_terminal_form_opens_with_the_verdicts_ends_with_the_corpus_and_fits_120_columns() {
    let desk = desk(&format!("figure = {{ of = 'tokens', is.exactly = 1 }}\n{A_BEATS_B}"));
    let long = format!("'{}'", "A claim that goes on. ".repeat(12));
    desk.write(
        "claims.toml",
        desk.read("claims.toml").replace("'S'", &long).replace("'it is open.'", &long),
    );
    store(&desk, "a", &[1, 2]);
    store(&desk, "b", &[30]);
    let stdout = desk.run("claims --manifest .").succeeds().stdout;
    assert!(stdout.starts_with("Do the papers reproduce?"), "{stdout}");
    let (systems, corpus) = stdout.split_once("\nCorpus statistics\n").unwrap();
    assert!(systems.contains("Our reading of the design") && corpus.contains("does not hold"));
    assert!(stdout.lines().all(|line| line.chars().count() <= 120), "{stdout}");
}

#[test]
fn a_file_of_claims_that_could_be_judged_on_the_wrong_runs_is_refused() {
    let desk = desk(A_BEATS_B);
    let claims = desk.read("claims.toml");
    let faults = [
        (claims.replace("paper = 'P'", "paper = 'Q'"), "no claim is of the paper \"P\""),
        (claims.replace("[['a', 'b']]", "[['a', 'c']]"), "add c to the `recipes`"),
        (claims.replace("'b.toml'", "'absent.toml'"), "absent.toml"),
        (claims + &"\n".repeat(1_000_000), "at most 1 MB"),
    ];
    for (claims, cause) in faults {
        desk.write("claims.toml", claims).run("claims --manifest .").fails_saying(&[cause]);
    }
}
