//! `evalatin check`, on the sample task.

use crate::support::{Desk, perfect_run, sample_text};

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
    assert!(!before.contains("build") && !before.contains("seconds"));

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
    desk.on_sample("check").fails_saying(&["\"tagger\""]);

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
