//! `evalatin check`, on the sample task.

use std::{fs, thread};

use crate::support::{Desk, perfect_run, repository_file, sample_text};

const SNAPSHOT: &str = "evalatin-scores.json";

/// A run with one tag in Catullus wrong for each of these tags.
fn run(wrong: &[&str]) -> String {
    let catullus =
        wrong.iter().fold(sample_text("catullus"), |text, tag| text.replacen(tag, "X", 1));
    [sample_text("john"), sample_text("nepos"), catullus].concat()
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("build/tagger/all", run(&["VERB"]))
        .on_sample("check build/tagger --update")
        .succeeds();
    desk
}

#[test]
fn a_drop_fails_beyond_the_tolerance() {
    let desk = desk();
    assert_eq!(desk.on_sample("check build/tagger --exact").succeeds().stdout, "");
    let before = desk.read(SNAPSHOT);
    assert!(before.contains(r#""files": "build/tagger""#) && !before.contains("seconds"));

    desk.write("build/tagger/all", run(&["VERB", "NOUN"]));
    let csv = desk.on_sample("check build/tagger --format csv").fails().stdout;
    assert_eq!(
        csv.lines().skip(1).collect::<Vec<_>>(),
        [
            "tagger,pos,sample-verse,Catullus,97.56,95.12,-2.44,fails",
            "tagger,pos,sample-verse,mean,97.56,95.12,-2.44,fails"
        ]
    );
    desk.on_sample("check build/tagger --tolerance 2.4").fails();
    desk.on_sample("check build/tagger --tolerance 2.5").succeeds().prints(&["passes"]);
    assert_eq!(desk.read(SNAPSHOT), before);

    desk.on_sample("check build/tagger --update").succeeds().prints(&["updated"]);
    desk.on_sample("check build/tagger --exact").succeeds();
}

#[test]
fn a_gain_passes_unless_the_check_is_exact() {
    let desk = desk();
    desk.write("build/tagger/all", perfect_run())
        .on_sample("check build/tagger")
        .succeeds()
        .prints(&["+2.44"]);
    desk.on_sample("check build/tagger --exact").fails();
}

#[test]
fn a_text_that_vanishes_fails_any_tolerance() {
    desk()
        .write("build/tagger/all", sample_text("john"))
        .on_sample("check build/tagger --tolerance 100")
        .fails()
        .prints(&["Nepos"]);
}

#[test]
fn nothing_passes_for_want_of_something_to_compare() {
    let desk = desk();
    desk.on_sample("check build/tagger --snapshot other.json")
        .fails_saying(&["other.json does not exist"]);
    desk.write("new/all", perfect_run())
        .on_sample("check new")
        .fails_saying(&["no scores for new, only for: tagger"]);

    let snapshot: serde_json::Value = serde_json::from_str(&desk.read(SNAPSHOT)).unwrap();
    desk.write(
        SNAPSHOT,
        desk.read(SNAPSHOT).replace(snapshot["gold"].as_str().unwrap(), &"0".repeat(64)),
    );
    desk.on_sample("check build/tagger").fails_saying(&["gold digest has changed"]);
    desk.on_sample("check new --update").fails_saying(&["name tagger too"]);
}

#[test]
fn an_update_keeps_other_systems_and_never_overwrites_another_file() {
    let desk = desk();
    desk.write("new/all", perfect_run()).on_sample("check new --update").succeeds();
    desk.on_sample("check new build/tagger").succeeds();
    desk.write("notes.json", "{}")
        .on_sample("check new --update --snapshot notes.json")
        .fails_saying(&["notes.json"]);
    assert_eq!(desk.read("notes.json"), "{}");
}

#[test]
fn a_stored_run_does_not_stand_in_for_a_folder_that_is_gone() {
    let desk = Desk::new();
    desk.write("output/all", perfect_run()).on_sample("import output --name output").succeeds();
    desk.on_sample("check output --update").succeeds();
    fs::remove_dir_all(desk.path("output")).unwrap();
    desk.on_sample("check output").fails_saying(&["is the files in output", "the stored run in"]);
    desk.on_sample("check").fails_saying(&["the files in output, which cannot be found"]);
    desk.on_sample("check --update").fails_saying(&["cannot be found"]);
}

#[test]
fn a_bare_check_reads_the_folder_that_was_snapshotted() {
    let desk = desk();
    desk.on_sample("import build/tagger --name tagger").succeeds();
    desk.on_sample("check").succeeds();
    desk.write("build/tagger/all", run(&["VERB", "NOUN"]))
        .on_sample("check")
        .fails()
        .prints(&["-2.44"]);
    desk.write("elsewhere/tagger/all", run(&["VERB"]))
        .on_sample("check elsewhere/tagger")
        .succeeds();
}

#[test]
fn paths_start_from_the_snapshot_so_that_the_project_can_move() {
    let desk = Desk::new();
    desk.write("old/out/all", perfect_run()).write("old/ci/.keep", "");
    desk.on_sample("check old/out --update --snapshot old/ci/scores.json").succeeds();
    fs::rename(desk.path("old"), desk.path("new")).unwrap();
    desk.on_sample("check --exact --snapshot new/ci/scores.json").succeeds();
}

#[test]
fn another_run_of_its_name_does_not_stand_in_for_a_stored_run_that_is_gone() {
    let desk = Desk::new();
    desk.on_sample("reproduce lookup").succeeds();
    desk.on_sample("reproduce lookup --submissions mine").succeeds();
    desk.on_sample("check mine/lookup --update").succeeds();
    desk.on_sample("check").succeeds();
    fs::remove_dir_all(desk.path("mine/lookup")).unwrap();
    desk.on_sample("check").fails_saying(&["the stored run in mine/lookup, which cannot be found"]);
    desk.on_sample("check lookup").fails_saying(&["but this is the stored run in submissions"]);
}

#[test]
fn an_update_is_refused_while_a_text_is_missing() {
    let desk = Desk::new();
    desk.write("out/some", sample_text("john") + &sample_text("catullus"));
    desk.on_sample("check out --update").fails_saying(&["out lacks Nepos"]);
    assert!(!desk.path(SNAPSHOT).exists());
}

#[test]
fn updates_at_once_are_all_kept_and_leave_no_litter() {
    let desk = &Desk::new();
    let names = ["a", "b", "c", "d", "e", "f"];
    desk.write("ci/scores.json", "");
    thread::scope(|scope| {
        for name in names {
            desk.write(name, perfect_run());
            let command = format!("check {name} --update --snapshot ci/scores.json");
            scope.spawn(move || desk.on_sample(&command).succeeds());
        }
    });
    desk.on_sample(&format!("check {} --snapshot ci/scores.json", names.join(" "))).succeeds();
    assert_eq!(fs::read_dir(desk.path("ci")).unwrap().count(), 1);
}

#[test]
fn a_snapshot_of_format_1_keeps_working_and_an_update_upgrades_it() {
    let desk = Desk::new();
    desk.write(SNAPSHOT, repository_file("tests/harness/released/scores.json"));
    desk.write("tagger/all", perfect_run())
        .on_sample("check --exact")
        .succeeds()
        .says(&["too old to say"]);
    desk.write("build/tagger/all", run(&["VERB"])).on_sample("check build/tagger").fails();
    desk.on_sample("check --update").succeeds();
    let upgraded: serde_json::Value = serde_json::from_str(&desk.read(SNAPSHOT)).unwrap();
    assert_eq!(upgraded["format"], 2);
    assert_eq!(upgraded["systems"]["tagger"]["source"]["files"], "tagger");

    desk.write(SNAPSHOT, desk.read(SNAPSHOT).replace("\"format\": 2", "\"format\": 5"));
    desk.on_sample("check").fails_saying(&["format 5", "upgrade evalatin"]);
}
