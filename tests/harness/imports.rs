//! What `import` makes of a name, a seed, a title and a modality.

use crate::support::{Desk, gzip, perfect_run};

/// Three runs with different labels, in the folders `a`, `b` and `c`.
fn desk() -> Desk {
    let desk = Desk::new();
    for (folder, tag) in [("a", "VERB"), ("b", "NOUN"), ("c", "CCONJ")] {
        desk.write(&format!("{folder}/all"), perfect_run().replace(tag, "X"));
    }
    desk
}

#[test]
fn a_further_seed_takes_the_modality_of_the_others() {
    let desk = desk();
    desk.on_sample("import a --name mine --seed 7 --modality closed").succeeds();
    desk.on_sample("import b --name mine --seed 8 --modality closed").succeeds();
    desk.on_sample("import c --name mine --seed 9 --modality open")
        .fails_saying(&["mine+seed=7 is closed"]);
    desk.on_sample("import c --name mine --seed 9").succeeds().says(&["the run is closed"]);
    desk.on_sample("table mine").prints(&["closed modality", "over 3 seeds"]);
}

#[test]
fn the_files_names_give_the_modality_and_no_flag_overrules_them() {
    for (named, other) in [("open", "closed"), ("closed", "open")] {
        let desk = desk();
        desk.write(&format!("run_{other}/pos_all_team_1_{named}.conllu.gz"), gzip(perfect_run()));
        let import = |flags: &str| desk.on_sample(&format!("import run_{other} --name {flags}"));
        import(&format!("mine --modality {other}")).fails_saying(&[&format!("it is {named}")]);
        import("mine").succeeds();
        desk.on_sample("score mine").prints(&[&format!("of the {named} modality")]);

        desk.on_sample(&format!("import a --name two --modality {other}")).succeeds();
        import("two --seed 2").fails_saying(&["share one modality"]);
    }
}

#[test]
fn one_open_file_makes_the_run_open() {
    let desk = desk();
    desk.on_sample("import a --name first --modality closed").succeeds();
    desk.on_sample("export first --out out").succeeds();
    let file =
        |modality| desk.path(&format!("out/pos_sample-verse_Catullus_first_1_{modality}.conllu"));
    std::fs::rename(file("closed"), file("open")).unwrap();
    desk.on_sample("import out --name mine --modality closed").fails_saying(&["_open.conllu"]);
    desk.on_sample("import out --name mine").succeeds().says(&["the run is open"]);
}

#[test]
fn the_same_labels_are_no_second_seed() {
    let desk = desk();
    desk.write("copy", desk.read("a/all").replace('\n', "\r\n"));
    desk.on_sample("import a --name mine").succeeds();
    desk.on_sample("import copy --name mine --seed 2").fails_saying(&["labels of mine+seed=1"]);
    desk.on_sample("import b --name mine --seed 2").succeeds();
    desk.on_sample("import a --name mine+seed=2 --replace").fails_saying(&["very labels"]);
    desk.on_sample("import a --name mine").succeeds();
}

#[test]
fn the_name_of_a_published_or_built_in_system_is_refused() {
    for name in ["udpipe2", "udpipe2 --seed 2", "ttlab+mine", "joint-small"] {
        desk().run(&format!("import a --name {name}")).fails_saying(&["published or built-in"]);
    }
    desk().run("import a --name sdc+mine").fails_saying(&["stored run of a recipe"]);
}

#[test]
fn a_seed_is_given_in_one_way_and_a_title_is_that_of_all_seeds() {
    let desk = desk();
    desk.on_sample("import a --name mine+seed=2 --seed 3").fails_saying(&["another seed"]);
    desk.on_sample("import a --name mine+seed=x").fails_saying(&["whole number"]);
    let stored = desk.on_sample("import a --name mine+seed=1 --title Old").succeeds().stdout;
    assert_eq!(stored, "submissions/sample/mine\n");
    desk.on_sample("import b --name mine --seed 2 --title New").succeeds();
    desk.on_sample("import c --name mine --seed 3").succeeds();
    for name in ["mine", "mine+seed=1", "mine+seed=3"] {
        desk.on_sample(&format!("table {name}")).prints(&[" New"]);
    }
}
