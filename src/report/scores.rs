//! The tables of `evalatin score`.

use super::table::{capitalised, signature};
use super::{Cell, Column, Table};
use crate::corpus::Task;
use crate::dataset::{Manifest, Metric};
use crate::score::{Evaluation, Scorecard, Spread, TaskScore};
use crate::storage::Digest;

/// One system on each text, with each split's mean over texts and its token-weighted figure.
/// `runs` has a scorecard for each of its seeds.
pub fn scorecard(system: &str, runs: &[Scorecard], manifest: &Manifest, gold: &Digest) -> Table {
    let mut rows = Vec::new();
    for &task in &manifest.tasks {
        for split in &manifest.splits {
            let mut row = |text: &str, figures| {
                rows.push(score_row(system, task, Cell::text(&split.name), text, figures))
            };
            let attempted = runs.iter().any(|run| run.attempts(task));
            for text in split.texts.iter().filter(|_| attempted) {
                row(&text.name, score_cells(runs.iter().map(|run| run.text(&text.name, task))));
            }
            let mean = Scorecard::over_runs(runs, manifest, &split.name, task).map(|it| it.mean);
            row("mean", [Cell::Missing, Cell::Missing, Cell::figure(mean), Cell::Missing]);
            if attempted {
                row(
                    "token-weighted",
                    score_cells(runs.iter().map(|run| run.weighted(split, task))),
                );
            }
        }
    }
    let title = format!("{system} on {}", manifest.title);
    let mut table = score_table(title, rows, manifest.scoring.metric);
    table.notes[0] += " A split's official figure is the mean over its texts.";
    table.notes.extend((runs.len() > 1).then(|| {
        let seeds = runs.len();
        format!("Figures are means over the {seeds} seeds of {system}, and counts are their sums.")
    }));
    table.with_note(signature(manifest, gold))
}

/// One system file's score on one gold file.
pub fn pair(system: &str, text: &str, evaluation: &Evaluation, metric: Metric) -> Table {
    let row = |&task| {
        let figures = score_cells([evaluation.scores.get(&task).copied()]);
        score_row(system, task, Cell::Missing, text, figures)
    };
    score_table(
        format!("{system} against {text}"),
        evaluation.tasks.iter().map(row).collect(),
        metric,
    )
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

/// Each row ends in the number of the system's words, which only F1 has a column for.
fn score_table(title: String, mut rows: Vec<Vec<Cell>>, metric: Metric) -> Table {
    let mut columns =
        Vec::from(["System", "Task", "Split", "Text", "Correct", "Total"].map(Column::new));
    // Programs find the figure under one key, whatever the metric.
    columns.push(Column::keyed("accuracy", &capitalised(metric.title())));
    columns.extend((metric == Metric::F1).then(|| Column::new("Predicted")));
    rows.iter_mut().for_each(|row| row.truncate(columns.len()));
    Table { title, columns, rows, ..Table::default() }.with_note(match metric {
        Metric::Accuracy => "Accuracy is correct / gold words.",
        Metric::F1 => "F1 is 2 × correct / (gold words + predicted words).",
    })
}

fn score_row(system: &str, task: Task, split: Cell, text: &str, figures: [Cell; 4]) -> Vec<Cell> {
    [Cell::text(system), Cell::text(task), split, Cell::text(text)]
        .into_iter()
        .chain(figures)
        .collect()
}

/// The summed counts of some runs, and their mean figure. If one run has no score, there is none.
fn score_cells(runs: impl IntoIterator<Item = Option<TaskScore>>) -> [Cell; 4] {
    let Some(runs) = runs.into_iter().collect::<Option<Vec<_>>>() else {
        return [const { Cell::Missing }; 4];
    };
    let figures = Spread::of(&Vec::from_iter(runs.iter().map(|run| run.percent())));
    let TaskScore { correct, total, predicted } = runs.into_iter().sum();
    [
        Cell::Count(correct),
        Cell::Count(total),
        Cell::figure(figures.map(|figures| figures.mean)),
        Cell::Count(predicted.unwrap_or(total)),
    ]
}
