//! A flag that a command cannot honour is refused, never ignored.

use crate::support::{Desk, perfect_run};

#[test]
fn a_global_flag_is_refused_where_it_has_no_effect() {
    let desk = Desk::new();
    for command in ["setup --onnx", "completions bash"] {
        desk.on_sample(command).fails_saying(&["leave out --manifest"]);
    }
    for command in [
        "tag a",
        "validate a",
        "leaks a",
        "train lookup",
        "export-model bacon --out a",
        "sweep bacon-grid --quick",
        "fetch",
        "setup",
        "completions bash",
        "score a b",
        "score -",
    ] {
        desk.run(&format!("{command} --submissions runs"))
            .fails_saying(&["leave out --submissions"]);
    }
    desk.run("table lookup --submissions runs").succeeds().says(&["runs does not exist"]);
}

#[test]
fn a_flag_is_refused_where_another_takes_its_effect_away() {
    let desk = Desk::new();
    desk.write("a", perfect_run());
    for (command, flag) in [
        ("table a --caption Tags --format csv", "--caption"),
        ("errors a --against a --only tags", "--against"),
        ("errors a --top 3 --only tags", "--top"),
        ("tag a --format lemmas --confidence", "--confidence"),
        ("tag a --format lemmas --alternatives 2", "--alternatives"),
        ("check a --update --tolerance 1", "--tolerance"),
        ("check a --update --exact", "--exact"),
        ("export-model bacon --out b --format csv", "--format"),
        ("export-model joint-shipped --out b --weights fp32", "--weights"),
        ("export-model joint-shipped --out b --licence MIT", "--licence"),
    ] {
        let outcome = desk.on_sample(command).says(&[flag]);
        assert!(outcome.code != Some(0) && outcome.stdout.is_empty(), "{command}");
    }
    desk.run("errors a --feature Case --only tags --manifest evalatin-2022")
        .fails_saying(&["--feature"]);
    desk.run("table udpipe2 --intervals").fails_saying(&["--intervals"]);
}
