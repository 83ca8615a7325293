//! The tables of `evalatin score`.

use super::table::signature;
use super::{Cell, Table};
use crate::corpus::Task;
use crate::dataset::Manifest;
use crate::score::{Accuracy, Evaluation, Scorecard};
use crate::storage::Digest;

const ACCURACY_HEADINGS: [&str; 7] =
    ["System", "Task", "Split", "Text", "Correct", "Total", "Accuracy"];

/// One system on each text, with each split's mean over texts and its token-weighted figure.
pub fn scorecard(system: &str, scores: &Scorecard, manifest: &Manifest, gold: &Digest) -> Table {
    let mut rows = Vec::new();
    for &task in &manifest.tasks {
        for split in &manifest.splits {
            let mut row = |text: &str, figures| {
                rows.push(accuracy_row(system, task, Cell::text(&split.name), text, figures))
            };
            let attempted = scores.attempts(task);
            for text in split.texts.iter().filter(|_| attempted) {
                row(&text.name, accuracy_cells(scores.text(&text.name, task)));
            }
            row("mean", [Cell::Missing, Cell::Missing, Cell::figure(scores.mean(split, task))]);
            if attempted {
                row("token-weighted", accuracy_cells(scores.weighted(split, task)));
            }
        }
    }
    Table::new(format!("{system} on {}", manifest.title), &ACCURACY_HEADINGS, rows)
        .with_note("Accuracy is correct / gold words. A split's official figure is the mean over its texts.")
        .with_note(signature(&manifest.name, gold))
}

/// One system file's accuracy on one gold file.
pub fn pair(system: &str, text: &str, evaluation: &Evaluation) -> Table {
    let row = |task| {
        accuracy_row(
            system,
            task,
            Cell::Missing,
            text,
            accuracy_cells(evaluation.scores.get(&task).copied()),
        )
    };
    Table::new(
        format!("{system} against {text}"),
        &ACCURACY_HEADINGS,
        evaluation.tasks.iter().copied().map(row),
    )
    .with_note("Accuracy is correct / gold words.")
}

/// The counts of the organisers' metrics.
pub fn counts(system: &str, text: &str, evaluation: &Evaluation) -> Table {
    let rows = evaluation.metrics().into_iter().map(|(metric, counts)| {
        let numbers = [counts.correct, counts.gold, counts.predicted].map(Cell::Count);
        let aligned = counts.aligned.map_or(Cell::Missing, Cell::Count);
        [Cell::text(metric)].into_iter().chain(numbers).chain([aligned]).collect()
    });
    let headings = ["Metric", "Correct", "Gold", "Predicted", "Aligned"];
    Table::new(format!("{system} against {text}"), &headings, rows)
}

fn accuracy_row(
    system: &str,
    task: Task,
    split: Cell,
    text: &str,
    figures: [Cell; 3],
) -> Vec<Cell> {
    [Cell::text(system), Cell::text(task), split, Cell::text(text)]
        .into_iter()
        .chain(figures)
        .collect()
}

pub(super) fn accuracy_cells(accuracy: Option<Accuracy>) -> [Cell; 3] {
    match accuracy {
        Some(accuracy) => [
            Cell::Count(accuracy.correct),
            Cell::Count(accuracy.total),
            Cell::Figure(accuracy.percent()),
        ],
        None => [const { Cell::Missing }; 3],
    }
}
