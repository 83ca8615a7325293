//! The tables of `evalatin rank`.

use std::collections::BTreeSet;

use super::table::{capitalised, signature};
use super::{Cell, Column, Table};
use crate::analysis::{Estimate, Test};
use crate::campaign::{
    Contestant, Correction, Leaderboard, Original, RankChange, SIGNIFICANCE_LEVEL, Status,
    SuspectedCopy, Team, TeamRun,
};
use crate::dataset::{Manifest, Modality};
use crate::metric::Metric;
use crate::score::{Problem, Severity};
use crate::storage::Digest;

/// Several deliveries are counted if their names are longer than this, as those of loose files are.
const DELIVERIES_WIDTH: usize = 40;

/// What each team sent, and what is wrong with it: a row for each run, and one for any other files.
pub fn campaign_status(teams: &[Team]) -> Table {
    let mut rows = Vec::new();
    for team in teams {
        rows.extend(team.runs.iter().map(run_status));
        if !team.other_problems.is_empty() {
            let mut row = vec![Cell::text(&team.name), Cell::Missing, Cell::Missing];
            row.extend([deliveries(&team.other_deliveries), Cell::Missing, Cell::Missing]);
            row.push(if team.runs.is_empty() {
                Cell::text(Status::NotRanked)
            } else {
                Cell::text("skipped")
            });
            row.extend(problem_cells(&team.other_problems));
            rows.push(row);
        }
    }
    let ids = || teams.iter().flat_map(|team| &team.runs).map(|run| &run.id);
    let columns = vec![
        Column::new("Team"),
        Column::new("Run").shown_if(ids().any(|id| id.number.is_some())),
        Column::new("Modality").shown_if(ids().any(|id| id.modality.is_some())),
        Column::new("Sent in"),
        Column::new("Files"),
        Column::new("Tasks").shown_if(false),
        Column::new("Status"),
        Column::new("Errors").shown_if(false),
        Column::new("Warnings").shown_if(false),
        Column::new("Problem"),
    ];
    let table = Table { title: "What the teams sent".into(), columns, rows, ..Table::default() };
    if teams.iter().all(|team| team.problems().next().is_none()) {
        return table;
    }
    table.with_note(
        "A row shows one problem. `--problems DIR` writes all of them, in a file for each team.",
    )
}

fn run_status(run: &TeamRun) -> Vec<Cell> {
    let mut row = vec![
        Cell::text(&run.id.team),
        count(run.id.number.map(|number| number as usize)),
        modality(run.id.modality),
        deliveries(&run.deliveries),
        count(Some(run.files)),
        Cell::text(Vec::from_iter(run.tasks().iter().map(ToString::to_string)).join(" ")),
        Cell::text(run.status),
    ];
    row.extend(problem_cells(&run.problems));
    row
}

fn deliveries(paths: &BTreeSet<String>) -> Cell {
    let names = Vec::from_iter(paths.iter().map(String::as_str)).join(", ");
    if paths.len() > 1 && names.len() > DELIVERIES_WIDTH {
        return Cell::text(format!("{} separate files", paths.len()));
    }
    Cell::text(names)
}

/// The numbers of errors and warnings, and the first error, or else the first warning.
fn problem_cells(problems: &[Problem]) -> [Cell; 3] {
    let errors = || problems.iter().filter(|problem| problem.severity == Severity::Error);
    let first = errors().next().or(problems.first()).map(|problem| {
        let others = match problems.len() - 1 {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        Cell::Prose(format!("{}: {}{others}", problem.severity, problem.message))
    });
    let errors = errors().count();
    [count(Some(errors)), count(Some(problems.len() - errors)), first.unwrap_or(Cell::Missing)]
}

/// The runs whose labels equal the gold or another team's.
pub fn campaign_copies(manifest: &Manifest, copies: &[SuspectedCopy]) -> Table {
    let all_texts = manifest.texts().count();
    let mut rows = Vec::new();
    for SuspectedCopy { run, original, texts } in copies {
        let original = match original {
            Original::Gold => "the gold".to_owned(),
            Original::EarlierGold => "the gold before a correction".to_owned(),
            Original::Run(other) => other.full_name(),
        };
        let places = texts.iter().map(|(task, names)| match names.len() {
            count if count == all_texts => format!("{task}: every text"),
            _ => format!("{task}: {}", Vec::from_iter(names.iter().map(String::as_str)).join(", ")),
        });
        rows.push(vec![
            Cell::text(run.name()),
            modality(run.modality),
            Cell::text(original),
            Cell::Prose(Vec::from_iter(places).join("; ")),
        ]);
    }
    let columns = vec![
        Column::keyed("name", "Run"),
        Column::new("Modality").shown_if(copies.iter().any(|copy| copy.run.modality.is_some())),
        Column::keyed("equals", "Has the same labels as"),
        Column::keyed("texts", "In"),
    ];
    Table { title: "Possible copies".into(), columns, rows, ..Table::default() }
        .with_note("These runs are still ranked, since equal labels may have an innocent cause. `--exclude` takes one out.")
}

/// The ranking, with a section for each task, split and modality.
pub fn campaign_ranking(manifest: &Manifest, gold: &Digest, leaderboards: &[Leaderboard]) -> Table {
    let mut rows = Vec::new();
    let mut headings = Vec::new();
    for board in leaderboards {
        for row in &board.rows {
            let (name, team) = match &row.contestant {
                Contestant::Run(run) => (run.name(), Cell::text(&run.team)),
                Contestant::Baseline(name) => (format!("{name} (baseline)"), Cell::Missing),
            };
            let Estimate { value, low, high } = row.score;
            let mut cells = section_cells(board.metric, &board.split, board.modality);
            cells.extend([count(row.rank), Cell::text(name), team]);
            cells.extend([value, low, high].map(Cell::Figure));
            cells.push(Cell::text(row.groups.join(" ")));
            rows.push(cells);
            headings.push(heading(manifest, board.metric, &board.split, board.modality));
        }
    }
    let mut columns = section_columns();
    columns.extend([
        Column::new("Rank"),
        Column::keyed("name", "Run"),
        Column::new("Team").shown_if(false),
        Column::keyed("score", &capitalised(manifest.scoring.formula.title())),
        Column::new("Low"),
        Column::new("High"),
        Column::new("Groups"),
    ]);
    let title = format!("Ranking of {}", manifest.title);
    let mut table = Table { title, columns, rows, ..Table::default() };
    table.divide(headings);
    let Test { resamples, seed, .. } = Test::default();
    table
        .with_note(format!(
            "Runs that share a letter cannot be told apart: their difference has a p of {SIGNIFICANCE_LEVEL} or more by the paired bootstrap, with Holm's correction over all pairs in the section."
        ))
        .with_note(format!(
            "Low and High bound the 95% interval, from {resamples} resamples of the sentences within each text (seed {seed})."
        ))
        .with_note(signature(manifest, gold))
}

/// The ranks that a correction to the gold has changed.
pub fn campaign_changes(manifest: &Manifest, gold: &Digest, correction: &Correction) -> Table {
    let row = |RankChange { metric, split, modality, run, before, after }: &RankChange| {
        let mut cells = section_cells(*metric, split, *modality);
        cells.push(Cell::text(run));
        cells.extend([before, after].map(|result| count(result.map(|(rank, _)| rank))));
        cells.extend([before, after].map(|result| Cell::figure(result.map(|(_, score)| score))));
        cells
    };
    let mut columns = section_columns();
    columns.extend([
        Column::keyed("name", "Run"),
        Column::new("Rank before"),
        Column::keyed("rank", "Rank now"),
        Column::new("Score before"),
        Column::keyed("score", "Score now"),
    ]);
    let title = match correction.changes[..] {
        [] => "No rank changed with the correction to the gold",
        _ => "Ranks that changed with the correction to the gold",
    };
    let rows = correction.changes.iter().map(row).collect();
    let mut table = Table { title: title.into(), columns, rows, ..Table::default() };
    let changes = correction.changes.iter();
    table.divide(changes.map(|it| heading(manifest, it.metric, &it.split, it.modality)));
    let caution = "The runs have changed too since that ranking, which can also move ranks.";
    table
        .with_note(format!(
            "Every run was scored anew. The earlier figures are those of the last ranking against gold {}; the gold is now {}.",
            correction.earlier_gold.short(),
            gold.short()
        ))
        .with_cautions(correction.have_runs_changed.then_some(caution))
}

/// The columns that tell programs which section a row is in. People see the section's heading.
fn section_columns() -> Vec<Column> {
    ["Task", "Split", "Modality"].map(|heading| Column::new(heading).shown_if(false)).into()
}

fn section_cells(metric: Metric, split: &str, section_modality: Option<Modality>) -> Vec<Cell> {
    vec![Cell::text(metric), Cell::text(split), modality(section_modality)]
}

fn heading(manifest: &Manifest, metric: Metric, split: &str, modality: Option<Modality>) -> String {
    // An earlier ranking may have a split that the manifest no longer has.
    let known = manifest.splits.iter().find(|known| known.name == split);
    let split = known.map_or(split, |known| &known.title);
    let modality = modality.map(|modality| format!(", {modality} modality")).unwrap_or_default();
    format!("{}: {split}{modality}", capitalised(metric.title()))
}

fn count(count: Option<usize>) -> Cell {
    count.map_or(Cell::Missing, |count| Cell::Count(count as u64))
}

fn modality(modality: Option<Modality>) -> Cell {
    modality.map_or(Cell::Missing, Cell::text)
}
