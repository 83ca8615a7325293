//! The tables of `evalatin leaks`, `validate` and `check`.

use super::{Cell, Table};
use crate::analysis::{Leak, Move, RUN_WORDS, Tolerance};
use crate::score::Problem;

/// The share of each test text that a corpus holds, and the file that holds most of it.
pub fn leaks(leaks: &[Leak]) -> Table {
    let row = |Leak { text, covered, files }: &Leak| {
        let most = files.first().map_or(Cell::Missing, |(file, _)| Cell::text(file.display()));
        vec![
            Cell::text(text),
            Cell::Count(covered.correct),
            Cell::Count(covered.total),
            Cell::percent(*covered),
            Cell::Count(files.len() as u64),
            most,
        ]
    };
    Table::new("Test text in the corpus", &["Text", "Covered", "Total", "Percent", "Files", "Most in"], leaks.iter().map(row))
        .with_note(format!("A test token is covered if the corpus has it within the same {RUN_WORDS} words in a row or the same sentence, ignoring spelling and punctuation, or in a word list that was made from that text. Files is the number of files that cover any token."))
}

/// A submission's problems.
pub fn problems(problems: &[Problem]) -> Table {
    let row = |Problem { severity, file, line, message }: &Problem| {
        vec![
            Cell::text(severity),
            Cell::text(file),
            line.map_or(Cell::Missing, |line| Cell::Count(line.into())),
            Cell::text(message),
        ]
    };
    Table::new("Problems", &["Severity", "File", "Line", "Problem"], problems.iter().map(row))
}

/// The figures that moved since a snapshot, and whether a tolerance allows each.
pub fn moves(moves: &[Move], tolerance: Option<Tolerance>) -> Table {
    let row = |moved: &Move| {
        let Move { system, metric, split, text, before, after } = moved;
        let verdict =
            tolerance.map(|tolerance| if tolerance.allows(moved) { "passes" } else { "fails" });
        vec![
            Cell::text(system),
            Cell::text(metric),
            Cell::text(split),
            Cell::text(text.as_deref().unwrap_or("mean")),
            Cell::figure(*before),
            Cell::figure(*after),
            if moved.gain().is_finite() { Cell::Difference(moved.gain()) } else { Cell::Missing },
            Cell::text(verdict.unwrap_or("updated")),
        ]
    };
    let headings = ["System", "Task", "Split", "Text", "Snapshot", "Now", "Change", "Check"];
    Table::new("Scores that changed", &headings, moves.iter().map(row))
}
