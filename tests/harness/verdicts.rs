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
        let path = format!("submissions/toy/{name}/submission.json");
        let read = |path: &str| desk.read(path).parse::<serde_json::Value>().unwrap();
        let mut record = read(&path);
        record["draws"] = read("scratch/labels/submission.json")["draws"].take();
        desk.write(&path, format!("{record:#}"));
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
    assert_finds(&desk, &["no verdict", "needs a run of a; for a, none is stored"]);

    desk.write("hasty/a.toml", "extends = '../a.toml'\ndata.share = 0.5");
    desk.run("reproduce hasty/a.toml --manifest .").succeeds();
    assert_finds(&desk, &["no verdict", "the stored run has other settings of data"]);

    desk.write("renamed.toml", "extends = 'a.toml'");
    store(&desk, "renamed", &[1, 5]);
    assert_finds(
        &desk,
        &[",holds,", "1 of 1 accuracies within tolerance; largest difference +0.00", "2 seeds"],
    );

    desk.write("training", training() + &sentence("1 nova novus ADJ"));
    assert_finds(&desk, &["no verdict", "the stored run has other training data"]);
}

#[test]
fn runs_of_different_training_code_are_not_pooled() {
    let desk = desk("accuracies = { systems = ['a'], within.test = 2.5 }");
    store(&desk, "a", &[30, 3]);
    let file = "submissions/toy/a+seed=2/submission.json";
    let step = "\"step\": \"training\",";
    desk.write(file, desk.read(file).replace(step, &format!("{step} \"revision\": 2,")));
    assert_finds(&desk, &[",holds,", "largest difference +0.00", "; 1 seed"]);
}

#[test]
fn the_cells_of_stored_systems_are_counted_while_others_are_missing() {
    let desk = desk("accuracies = { systems = ['a', 'b'], within.test = 2.5 }");
    store(&desk, "a", &[1]);
    assert_finds(
        &desk,
        &["no verdict", "needs a run of b", "the other systems have 1 of 1 accuracies"],
    );
    store(&desk, "b", &[9]);
    let count = "1 of 2 accuracies within tolerance; largest difference -6.00 (b, pos, test); mean absolute difference 4.00";
    assert_finds(&desk, &["holds in part", count, "depends on our interpretation of the design"]);
    desk.run("claims --summary --manifest . --format csv")
        .prints(&["P,S,1 of 2 accuracies within tolerance; 1 of ours is 6.0 points lower"]);
}

#[test]
fn a_comparison_is_decided_by_the_spread_between_seeds() {
    let reduction = "{ systems = ['b', 'a'], on = 'test', task = 'pos' }";
    let desk = desk(&format!(
        "{A_BEATS_B}\nfigure = {{ of.error_reduction = {reduction}, is.about = [60, 15] }}"
    ));
    store(&desk, "b", &[30]);
    store(&desk, "a", &[12]);
    assert_finds(&desk, &["no verdict,a above b,needs a second seed of a"]);

    // `b` has one seed, and takes the variance of `a`. The standard error is √(1/3 + 1), and t is 2.92.
    store(&desk, "a", &[11, 12, 13]);
    let found = "+18.00 points (90% interval +14.63 to +21.37); 3 seeds of a; 1 seed of b";
    assert_finds(&desk, &["holds,a above b", found, "holds,60 ± 15,60.00 (90%"]);

    store(&desk, "a", &[0, 12, 24]);
    assert_finds(&desk, &["undecided,a above b", "about 6 seeds", "undecided,60 ± 15"]);

    store(&desk, "a", &[48, 49, 50]);
    assert_finds(&desk, &["not reproduced,a above b", "not reproduced,60 ± 15"]);
}

#[test]
fn systems_are_level_only_if_the_whole_interval_is_within_the_margin() {
    let desk = desk("level = { pairs = [['a', 'b']], tasks = ['pos'], on = ['test'], within = 3 }");
    let pooled = desk.read("claims.toml").replace("seed_spread = 'a'", "seed_spread = ['a', 'b']");
    desk.write("claims.toml", pooled);
    store(&desk, "b", &[19, 20, 21]);
    for (wrong, finding) in [
        // With four degrees of freedom, t is 2.13.
        ([19, 20, 21], "holds,a difference of 0 ± 3,'+0.00 points (90% interval -1.74 to +1.74)"),
        ([10, 20, 30], "undecided,a difference of 0 ± 3,'+0.00 points"),
        ([9, 10, 11], "not reproduced,a difference of 0 ± 3,'+10.00 points"),
    ] {
        store(&desk, "a", &wrong);
        assert_finds(&desk, &[finding, "3 seeds of each"]);
    }
}

#[test]
fn a_figure_is_judged_by_the_interval_of_its_mean_over_seeds() {
    let measure = "of.top_accuracy = { system = 'a', on = 'test', n = 1 }";
    let desk = desk(&format!("figure = {{ {measure}, is.above = 80 }}"));
    store(&desk, "a", &[30]);
    assert_finds(&desk, &["no verdict", "needs a second seed of a; the first seed gives 70"]);
    for (wrong, finding, seeds) in [
        ([5, 10, 15], "holds,above 80,\"90.00 (90% interval 81.6 to 98.4)", "in 3 of 3 seeds"),
        ([5, 10, 30], "undecided,above 80,\"85.00", "in 2 of 3 seeds, which give 70.0 to 95.0"),
        ([29, 30, 31], "not reproduced,above 80,\"70.00", "in 0 of 3 seeds"),
    ] {
        store(&desk, "a", &wrong);
        assert_finds(&desk, &[finding, seeds]);
    }
}

#[test]
fn the_answer_has_a_line_for_each_part_and_counts_each_claim_once() {
    let desk = desk(A_BEATS_B);
    let accuracies =
        |system| format!("check.accuracies = {{ systems = ['{system}'], within.test = 2.5 }}");
    let b_beats_a = A_BEATS_B.replace("'a', 'b'", "'b', 'a'");
    let claims = [
        format!("part = 'Table'\npost_hoc = 'at the second try'\n{}", accuracies("a")),
        format!("part = 'Table'\nsensitivity_check = true\n{}", accuracies("b")),
        format!("check.{b_beats_a}"),
        "check.figure = { of = 'tokens', is.exactly = 21 }".to_owned(),
    ];
    let claims = claims.map(|keys| format!("[[claims]]\npaper = 'P'\nsays = 'Tokens'\n{keys}\n"));
    desk.write("claims.toml", desk.read("claims.toml") + &claims.concat());
    store(&desk, "a", &[1, 2]);
    store(&desk, "b", &[30]);
    let answer = desk.run("claims --summary --manifest . --format markdown").succeeds().stdout;
    let rows = Vec::from_iter(answer.lines().filter(|line| line.starts_with("| P |")));
    assert_eq!(
        rows,
        [
            "| P | Conclusions | Of 2 claims, 1 holds and 1 is not reproduced |",
            "| P | Table | 1 of 1 accuracies within tolerance, at the second try |",
        ]
    );
    assert!(
        answer.contains("a figure in P. Tokens: the paper has 21, but we count 20."),
        "{answer}"
    );
}

#[test]
fn an_ensemble_counts_only_while_it_is_made_of_runs_that_count() {
    let measure = "of.top_accuracy = { system = 'both', on = 'test', n = 1 }";
    let desk = desk(&format!("figure = {{ {measure}, is.at_most = 100 }}"));
    desk.write("claims.toml", desk.read("claims.toml").replace("seed_spread = 'a'", ""));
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
    assert_finds(&desk, &["no verdict", "the stored run has other members"]);

    // An ensemble's second seed counts only if its members are those of the second seed.
    label_all("b", "VERB 8000 0+");
    let second = desk.path("submissions/toy/both+seed=2");
    fs::create_dir(&second).unwrap();
    fs::copy(
        desk.path("submissions/toy/both/predictions.tsv.gz"),
        second.join("predictions.tsv.gz"),
    )
    .unwrap();
    let record = desk.read("submissions/toy/both/submission.json");
    fs::write(second.join("submission.json"), record.replace("\"seed\": 1", "\"seed\": 2"))
        .unwrap();
    assert_finds(&desk, &[",holds,", "; 1 seed"]);

    desk.run("reproduce a.toml b.toml --seed 2 --manifest .").succeeds();
    label_all("a+seed=2", "NOUN 9500 0+");
    label_all("b+seed=2", "VERB 8500 0+");
    desk.run("reproduce both.toml --seed 2 --manifest .").succeeds();
    assert_finds(&desk, &[",holds,", "; 2 seeds"]);
}

#[test]
fn a_part_of_the_papers_search_gives_figures_but_no_verdict() {
    let desk = desk("search = { published = 75, within = 6, sweep = 'part' }");
    desk.write("part.toml", "extends = 'whole.toml'\nsweep.grid.data.share = [1]");
    desk.run("sweep part.toml --manifest .").succeeds();
    assert_finds(
        &desk,
        &["no verdict", "(from 1 setting on", "needs all trials of the sweep whole"],
    );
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
    assert!(
        systems.contains("Our interpretation of the design") && corpus.contains("does not hold")
    );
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
        (claims.replace("['test']", "['test'], within = 1"), "only `level` takes `within`"),
        (claims + &"\n".repeat(1_000_000), "at most 1 MB"),
    ];
    for (claims, cause) in faults {
        desk.write("claims.toml", claims).run("claims --manifest .").fails_saying(&[cause]);
    }
}

#[test]
fn tables_test_a_papers_systems_with_the_variance_that_its_claims_use() {
    let desk = desk(A_BEATS_B);
    desk.write("c.toml", "extends = 'a.toml'\ndata.validation = 0.3");
    let claims =
        desk.read("claims.toml").replace("seed_spread = 'a'", "seed_spread = ['a', 'b', 'c']");
    desk.write("claims.toml", claims.replace("recipes = { ", "recipes = { c = 'c.toml', "));
    store(&desk, "a", &[0, 1, 2]);
    store(&desk, "b", &[6, 7, 8]);
    let is_marked = || {
        let table = desk.run("table b --against a --manifest . --quiet").succeeds().stdout;
        let ranking = desk.run("compare a b --manifest . --format json").succeeds().stdout;
        let ranking: serde_json::Value = ranking.parse().unwrap();
        let last = ranking[0]["rows"].as_array().unwrap().last().unwrap();
        assert_eq!(table.contains('*'), last["p"].as_f64().unwrap() <= 0.05, "{table}{last}");
        table.contains('*')
    };
    assert!(is_marked());
    assert_finds(&desk, &["holds"]);
    // The third system shows that seeds differ by more than the first two happened to.
    store(&desk, "c", &[0, 15, 30]);
    assert!(!is_marked());
    assert_finds(&desk, &["undecided"]);
}
