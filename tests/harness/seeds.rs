//! Tests of significance allow for seeds where both sides have several, and else say what they compare.

use evalatin::analysis::{SeedEstimate, shown_p};
use evalatin::score::Spread;
use serde_json::Value;

use crate::support::{Desk, sample_text};

/// Imports a run for each seed, in which so many of the verse's 16 verbs are tagged wrongly.
fn import(desk: &Desk, name: &str, errors: &[usize]) -> Spread {
    for (seed, &count) in (1..).zip(errors) {
        desk.write("run", sample_text("catullus").replacen("VERB", "NOUN", count));
        desk.on_sample(&format!("import run --name {name} --seed {seed}")).succeeds();
    }
    let accuracy = |&count: &usize| 100.0 * (41 - count) as f64 / 41.0;
    Spread::of(&Vec::from_iter(errors.iter().map(accuracy))).unwrap()
}

fn last_row(desk: &Desk, command: &str) -> Value {
    let json = desk.on_sample(&format!("{command} --format json")).succeeds().stdout;
    json.parse::<Value>().unwrap()[0]["rows"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn a_gap_within_the_spread_of_seeds_is_not_significant() {
    let desk = Desk::new();
    let ahead = import(&desk, "ahead", &[0, 1, 14]);
    let behind = import(&desk, "behind", &[2, 15, 16]);
    let expected = SeedEstimate::welch_difference(behind, ahead).unwrap();
    assert!(expected.p() > 0.3);

    let table = last_row(&desk, "table behind --against ahead");
    let ranking = last_row(&desk, "compare ahead behind");
    assert_eq!([&table["pos_sample-verse_p"], &ranking["p"]], [shown_p(expected.p()); 2]);
    assert_eq!([&table["compares"], &ranking["compares"]], ["systems"; 2]);
    let low = ranking["difference_low"].as_f64().unwrap();
    assert!((low - expected.interval(0.95).low).abs() < 0.01, "{ranking}");

    // One run of each differs beyond doubt, but that says nothing of the systems.
    let runs = last_row(&desk, "compare ahead+seed=1 behind+seed=3");
    assert!(runs["p"].as_f64().unwrap() < 0.05 && runs["compares"] == "runs", "{runs}");
    desk.on_sample("report ahead behind --out page.html").succeeds();
    assert!(desk.read("page.html").contains("t-test over the seeds"));
}

#[test]
fn a_gap_beyond_it_is_marked() {
    let desk = Desk::new();
    import(&desk, "ahead", &[0, 1, 2]);
    import(&desk, "behind", &[14, 15, 16]);
    desk.on_sample("table behind --against ahead")
        .prints(&["63.41 ± 2.44*", "For behind, the test compares systems"]);
    desk.on_sample("compare ahead behind --method randomisation").fails_saying(&["--method"]);
    desk.on_sample("table behind --against ahead --each-seed").fails_saying(&["ahead+seed=1"]);
}

#[test]
fn with_one_seed_on_either_side_the_tables_say_that_they_compare_runs() {
    let desk = Desk::new();
    import(&desk, "several", &[0, 1]);
    import(&desk, "single", &[16]);
    for command in [
        "table single --against several",
        "table several --against single",
        "table several+seed=2 --against several+seed=1",
        "compare several single",
        "compare several --each-seed --pairs",
    ] {
        desk.on_sample(command).prints(&["runs, not systems"]);
        assert_eq!(last_row(&desk, command)["compares"], "runs", "{command}");
    }
}

#[test]
fn seeds_that_change_nothing_are_no_evidence() {
    let desk = Desk::new();
    for seed in [1, 2] {
        desk.on_sample(&format!("reproduce lookup --seed {seed}")).succeeds();
    }
    desk.on_sample("table lookup --quiet").prints(&["lookup: two seeds have the same counts"]);
}
