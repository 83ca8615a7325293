//! The tables of `evalatin score`.

use super::table::{capitalised, signature};
use super::{Cell, Column, Table};
use crate::dataset::Manifest;
use crate::metric::{Formula, Metric, MetricScore};
use crate::score::{Evaluation, OfficialLayout, Scorecard, Spread};
use crate::storage::Digest;

/// One system on each text, with each split's mean over texts and its token-weighted figure.
/// `runs` has a scorecard for each of its seeds.
pub fn scorecard(system: &str, runs: &[Scorecard], manifest: &Manifest, gold: &Digest) -> Table {
    let mut rows = Vec::new();
    for metric in manifest.metrics() {
        let attempted = runs.iter().any(|run| run.attempts(metric));
        if !attempted && !manifest.expects(metric) {
            continue;
        }
        for split in manifest.shown_splits() {
            let mut row = |text: &str, figures| {
                rows.push(score_row(system, metric, Cell::text(&split.name), text, figures))
            };
            for text in split.texts.iter().filter(|_| attempted) {
                row(&text.name, score_cells(runs.iter().map(|run| run.text(&text.name, metric))));
            }
            let mean = Scorecard::over_runs(runs, manifest, &split.name, metric).map(|it| it.mean);
            row("mean", [Cell::Missing, Cell::Missing, Cell::figure(mean), Cell::Missing]);
            if attempted {
                row(
                    "token-weighted",
                    score_cells(runs.iter().map(|run| run.weighted(split, metric))),
                );
            }
        }
    }
    let title = format!("{system} on {}", manifest.title);
    let mut table = score_table(title, rows, manifest.scoring.formula);
    table.notes[0] += " A split's official figure is the mean over its texts.";
    table.notes.extend((runs.len() > 1).then(|| {
        let seeds = runs.len();
        format!("Figures are means over the {seeds} seeds of {system}, and counts are their sums.")
    }));
    table.with_note(signature(manifest, gold))
}

/// One system file's score on one gold file.
pub fn pair(system: &str, text: &str, evaluation: &Evaluation, manifest: &Manifest) -> Table {
    let is_listed =
        |metric: &Metric| manifest.expects(*metric) || evaluation.scores.contains_key(metric);
    let row = |metric| {
        let figures = score_cells([evaluation.scores.get(&metric).copied()]);
        score_row(system, metric, Cell::Missing, text, figures)
    };
    let rows = manifest.metrics().into_iter().filter(is_listed).map(row).collect();
    score_table(format!("{system} against {text}"), rows, manifest.scoring.formula)
}

/// The counts in the rows of the organisers' layout.
pub fn counts(system: &str, text: &str, evaluation: &Evaluation, layout: OfficialLayout) -> Table {
    let rows = evaluation.rows(layout).into_iter().map(|(name, counts)| {
        let numbers = [counts.correct, counts.gold, counts.predicted].map(Cell::Count);
        let aligned = counts.aligned.map_or(Cell::Missing, Cell::Count);
        [Cell::text(name)].into_iter().chain(numbers).chain([aligned]).collect()
    });
    let headings = ["Metric", "Correct", "Gold", "Predicted", "Aligned"];
    Table::new(format!("{system} against {text}"), &headings, rows)
}

/// Each row ends in the number of the system's words, which only F1 has a column for.
fn score_table(title: String, mut rows: Vec<Vec<Cell>>, formula: Formula) -> Table {
    let mut columns =
        Vec::from(["System", "Task", "Split", "Text", "Correct", "Total"].map(Column::new));
    // Programs find the figure under one key, whatever the formula.
    columns.push(Column::keyed("accuracy", &capitalised(formula.title())));
    columns.extend((formula == Formula::F1).then(|| Column::new("Predicted")));
    rows.iter_mut().for_each(|row| row.truncate(columns.len()));
    Table { title, columns, rows, ..Table::default() }.with_note(match formula {
        Formula::Accuracy => "Accuracy is correct / gold words.",
        Formula::F1 => "F1 is 2 × correct / (gold words + predicted words).",
    })
}

fn score_row(
    system: &str,
    metric: Metric,
    split: Cell,
    text: &str,
    figures: [Cell; 4],
) -> Vec<Cell> {
    [Cell::text(system), Cell::text(metric), split, Cell::text(text)]
        .into_iter()
        .chain(figures)
        .collect()
}

/// The summed counts of some runs, and their mean figure. If one run has no score, there is none.
fn score_cells(runs: impl IntoIterator<Item = Option<MetricScore>>) -> [Cell; 4] {
    let Some(runs) = runs.into_iter().collect::<Option<Vec<_>>>() else {
        return [const { Cell::Missing }; 4];
    };
    let figures = Spread::of(&Vec::from_iter(runs.iter().map(|run| run.percent())));
    let sum: MetricScore = runs.into_iter().sum();
    [
        Cell::Count(sum.correct),
        Cell::Count(sum.total),
        Cell::figure(figures.map(|figures| figures.mean)),
        Cell::Count(sum.system_words()),
    ]
}
