//! A system's name stands for all its seeds in every command, and `NAME+seed=N` for one.

use std::fs;

use crate::support::{Desk, perfect_run};

/// Seed 1 of `mine` has all 41 tags of the verse right, and seed 2 has 25. Their mean is 80.49.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("good/all", perfect_run()).write("bad/all", perfect_run().replace("VERB", "NOUN"));
    desk.on_sample("import good --name mine").succeeds();
    desk.on_sample("import bad --name mine --seed 2").succeeds();
    desk
}

#[test]
fn every_table_gives_a_name_the_same_figure() {
    let desk = desk();
    for (name, figure) in [("mine", "80.49"), ("mine+seed=1", "100.00"), ("mine+seed=2", "60.98")] {
        let csv = |command: &str| desk.on_sample(&format!("{command} --format csv")).succeeds();
        csv(&format!("score {name}"))
            .prints(&[&format!("{name},pos,sample-verse,mean,,,{figure}")]);
        csv(&format!("compare {name}")).prints(&[&format!("pos,sample-verse,1,{name},{figure},")]);
        csv(&format!("table {name}")).prints(&[&format!("\n{name},"), &format!(",{figure},")]);
        csv(&format!("errors {name} --only conventions"))
            .prints(&[&format!("pos,sample-verse,{figure},")]);
        desk.on_sample(&format!("cite {name}")).succeeds();
        desk.on_sample(&format!("report {name} --out page.html")).succeeds();
        assert!(desk.read("page.html").contains(&format!("data-key=\"{figure}\"")), "{name}");
    }
    for command in ["table", "table --published", "compare"] {
        let csv = desk.on_sample(&format!("{command} --format csv")).prints(&[",mine,", ",80.49,"]);
        assert!(!csv.stdout.contains("+seed"), "{csv:?}");
    }
    for command in [
        "table --each-seed",
        "table --published --each-seed",
        "table --runs",
        "compare mine --each-seed",
    ] {
        desk.on_sample(command).prints(&[" mine+seed=1 ", " mine+seed=2 "]);
    }
}

#[test]
fn a_name_needs_no_first_seed_and_a_missing_seed_is_refused() {
    let desk = desk();
    desk.on_sample("import good --name late --seed 7").succeeds();
    desk.on_sample("import bad --name late --seed 10").succeeds();
    for command in ["score", "table", "compare", "errors"] {
        desk.on_sample(&format!("{command} late")).succeeds().prints(&["80.49"]);
        desk.on_sample(&format!("{command} late+seed=1"))
            .fails_saying(&["late+seed=7, late+seed=10"]);
    }
    desk.on_sample("compare late+seed=7 late+seed=10").prints(&["-39.02"]);
}

#[test]
fn errors_are_summed_over_seeds() {
    let desk = desk();
    desk.on_sample("errors mine --on Catullus --only tags")
        .prints(&["summed over the 2 seeds of mine"]);
    desk.on_sample("errors mine --on Catullus --only tags --format csv").prints(&["VERB,32,16,"]);
    desk.on_sample("errors mine --against bad --on Catullus --only changes --format csv")
        .prints(&["pos,Catullus,16,0,"]);
}

#[test]
fn each_seed_is_exported_as_a_submission_of_its_own() {
    let desk = desk();
    desk.on_sample("export mine --out all").succeeds();
    for (seed, figure) in [(1, "100.00"), (2, "60.98")] {
        desk.on_sample(&format!("export mine+seed={seed} --out {seed}")).succeeds();
        for folder in [format!("all/mine+seed={seed}"), seed.to_string()] {
            desk.on_sample(&format!("score {folder} --format csv"))
                .prints(&[&format!("pos,sample-verse,mean,,,{figure}")]);
        }
    }
}

#[test]
fn the_gate_holds_every_seed() {
    let desk = desk();
    desk.on_sample("check mine --update").succeeds();
    desk.write("worse/all", perfect_run().replace("CCONJ", "ADV"));
    desk.on_sample("import worse --name mine --replace").succeeds();
    desk.on_sample("check mine+seed=2").succeeds();
    for command in ["check", "check mine", "check mine+seed=1"] {
        desk.on_sample(command).fails().prints(&[" mine+seed=1 ", "87.80"]);
    }

    fs::remove_dir_all(desk.path("submissions/sample/mine+seed=2")).unwrap();
    desk.on_sample("check mine").fails_saying(&["mine+seed=2", "no longer"]);
    desk.on_sample("check mine --update").succeeds();
    desk.on_sample("check").succeeds();
}

#[test]
fn a_seed_that_cannot_be_pooled_is_not_left_out_silently() {
    let desk = desk();
    // An earlier release stored such runs.
    let record = "submissions/sample/mine+seed=2/submission.json";
    desk.write(record, desk.read(record).replace("\"open\"", "\"closed\""));
    desk.on_sample("table mine --quiet").succeeds().says(&["mine leaves out mine+seed=2"]);
    desk.on_sample("table mine+seed=2").prints(&["closed", "60.98"]);
}

#[test]
fn a_reference_has_all_its_seeds() {
    let csv = |name: &str| {
        let table = Desk::new().run(&format!("table {name} --each-seed --format csv")).succeeds();
        Vec::from_iter(table.stdout.lines().map(|row| row.split(',').next().unwrap().to_owned()))
    };
    let references = csv("sdc@reference");
    assert_eq!(references[1], "sdc+seed=1@reference");
    assert_eq!(references.len(), csv("sdc").len());
    assert_eq!(csv("sdc+seed=1@reference"), references[..2]);
}
