//! What the main commands print in a terminal of 80 and of 120 columns.

use evalatin::report::{Cell, Column, Table, Terminal, render_for_terminal};

use crate::support::{Desk, Outcome, perfect_run};

const WIDTHS: [usize; 2] = [80, 120];

/// What a command prints in a terminal of this width, after checking that no line is wider.
#[track_caller]
fn screen(desk: &Desk, width: usize, arguments: &str) -> String {
    let mut command = desk.command(env!("CARGO_BIN_EXE_evalatin"));
    command.env("COLUMNS", width.to_string()).args(arguments.split(' '));
    let text = Outcome::of(&mut command).succeeds().stdout;
    assert!(text.lines().all(|line| line.chars().count() <= width), "{arguments}:\n{text}");
    text
}

#[test]
fn the_main_commands_on_the_sample() {
    let desk = Desk::new();
    desk.write("good/all", perfect_run()).write("bad/all", perfect_run().replace("VERB", "NOUN"));
    let commands = [
        "reproduce lookup",
        "reproduce lookup --quick",
        "score bad",
        "table lookup good bad --against lookup",
        "table lookup bad --delta lookup",
        "compare lookup good bad",
        "errors lookup --only forms,commonest --top 2",
    ];
    for width in WIDTHS {
        let session = commands.map(|command| {
            let printed = screen(&desk, width, &format!("{command} --manifest sample"));
            format!("$ evalatin {command}\n{printed}")
        });
        insta::assert_snapshot!(format!("{width}_columns"), session.join("\n"));
    }
}

#[test]
fn the_stored_runs_fit_and_go_by_plain_names() {
    let desk = Desk::new();
    let views = ["--each-seed", "--published", "--runs", "--paper wu-nicolai", "--draws"];
    for (width, view) in WIDTHS.into_iter().flat_map(|width| views.map(|view| (width, view))) {
        let text = screen(&desk, width, &format!("table {view}"));
        assert!(!text.contains("n_best"), "{text}");
    }
}

#[test]
fn published_figures_stay_marked_in_a_narrow_terminal() {
    let text = screen(&Desk::new(), 70, "table joint-closed udpipe2 --quiet");
    assert_eq!(text.matches("(published)").count(), text.matches("\n udpipe2 ").count(), "{text}");
}

#[test]
fn a_wide_table_is_cut_between_tasks() {
    let text = screen(&Desk::new(), 80, "table lookup --manifest evalatin-2022 --quiet");
    let groups = Vec::from_iter(text.lines().filter(|line| line.contains("─ ")));
    assert!(groups.len() > 1, "{text}");
    for task in [" Lemma ", " POS ", " Features "] {
        assert_eq!(text.matches(task).count(), 1, "{text}");
    }
    assert_eq!(text.matches("\n lookup ").count(), groups.len(), "{text}");
}

#[test]
fn a_difference_stays_with_its_figure_and_its_rows_name() {
    let desk = Desk::new();
    for width in [60, 80, 100, 120] {
        let text = screen(&desk, width, "table --published --quiet");
        for heading in text.lines().filter(|line| line.contains("Diff.")) {
            let words = Vec::from_iter(heading.split_whitespace());
            assert_eq!(words[..2], ["Task", "System"], "{text}");
            assert!(words[2..].chunks(3).all(|it| it[1..] == ["Published", "Diff."]), "{text}");
        }
    }
}

#[test]
fn every_panel_repeats_the_rank_and_the_name() {
    let names = [Cell::Count(7), Cell::text("name")];
    let row = names.into_iter().chain((1000..1040).map(Cell::Count)).collect();
    let table = Table { columns: vec![Column::new("A"); 42], rows: vec![row], ..Table::default() };
    for width in 40..=120 {
        let text =
            render_for_terminal(std::slice::from_ref(&table), Terminal { width, has_bold: false });
        let mut rows = text.lines().filter(|line| line.contains(" 10"));
        assert!(rows.all(|line| line.starts_with(" 7  name ")), "{text}");
        assert!((1000..1040).all(|count| text.matches(&count.to_string()).count() == 1));
    }
}

#[test]
fn reproduce_shows_the_named_systems_only() {
    let desk = Desk::new();
    desk.write("other.toml", "extends = 'lookup'\ndata.share = 0.5");
    desk.on_sample("reproduce other.toml").succeeds();
    for command in ["reproduce lookup", "reproduce lookup --quick", "reproduce lookup --format csv"]
    {
        let text = desk.on_sample(command).succeeds().prints(&["lookup"]).stdout;
        assert!(!text.contains("other"), "{text}");
    }
}
