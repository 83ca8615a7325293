//! What `evalatin report` may write over.

use crate::support::{Desk, perfect_run, repository_file};

#[test]
fn only_an_earlier_report_is_replaced() {
    let desk = Desk::new();
    desk.write("out/all", perfect_run()).on_sample("check out --update").succeeds();
    desk.write("mine.html", "<!DOCTYPE html><p>Scores as Written by evalatin 0.1.0</p>");
    for file in ["out/all", "evalatin-scores.json", "mine.html"] {
        let before = desk.read(file);
        desk.on_sample(&format!("report out --out {file}"))
            .fails_saying(&["not an earlier report"]);
        assert_eq!(desk.read(file), before);
    }

    desk.write("page.html", repository_file("tests/harness/released/report.html"));
    for system in ["first", "second"] {
        desk.write(system, perfect_run());
        desk.on_sample(&format!("report {system} --out page.html")).succeeds();
        assert!(desk.read("page.html").contains(&format!("{system} (open)</summary>")));
    }
}

#[test]
fn a_missing_folder_is_found_before_any_data_is_needed() {
    Desk::new().run("report --out absent/page.html").fails_saying(&["cannot write into"]);
}
