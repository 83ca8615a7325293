//! The tables of `evalatin sweep`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::task_columns::TaskColumns;
use super::{Cell, Table};
use crate::analysis::Standing;
use crate::submission::SweepRecord;

/// The ranked settings, the best on all folds, each key's correlation, and any failed trials.
pub fn sweep(record: &SweepRecord) -> Vec<Table> {
    let SweepRecord { name, design, .. } = record;
    let keys = || design.grid.keys().map(String::as_str);
    let settings = |title: String, standings: Vec<Standing>| {
        let row = |(rank, Standing { values, accuracy, top_3 }): (u64, Standing)| {
            let figures = [Some(accuracy.mean), accuracy.deviation, Some(top_3)].map(Cell::figure);
            let trials = Cell::Count(accuracy.count as u64);
            [Cell::Count(rank)]
                .into_iter()
                .chain(value_cells(values))
                .chain([trials])
                .chain(figures)
                .collect()
        };
        let headings =
            ["Rank"].into_iter().chain(keys()).chain(["Trials", "Accuracy", "SD", "Top-3"]);
        Table::new(title, &Vec::from_iter(headings), (1..).zip(standings).map(row))
    };
    let correlation = |key| Some(vec![Cell::text(key), Cell::Precise(record.correlation(key)?)]);
    let failures = record.trials.iter().filter(|trial| trial.result.is_none()).map(|trial| {
        value_cells(&trial.values).chain([trial.fold as u64, trial.seed].map(Cell::Count)).collect()
    });
    let best = record.best().filter(|_| design.screen < design.folds);
    let mut tables = vec![
        settings(format!("Sweep {name}: {}", record.size()), record.standings()).with_note(
            "A trial trains one setting on one fold with one seed. Accuracy is the mean over trials, on their held-out sentences and over all kinds of label together. SD is the sample standard deviation.",
        ).with_legend("accuracy is in percent on held-out sentences, over all kinds of label together"),
        settings(format!("The best setting of {name} on all {} folds", design.folds), Vec::from_iter(best)),
        withheld(record),
        Table::new(format!("Correlation with accuracy in {name}"), &["Key", "Pearson r"], keys().filter_map(correlation)),
        Table::new(format!("Failed trials of {name}"), &Vec::from_iter(keys().chain(["Fold", "Seed"])), failures),
    ];
    tables.retain(|table| !table.rows.is_empty());
    // Failed trials have their own table, which says as much.
    if !record.is_complete() && record.finished_trials() == record.trials.len() {
        let caution = format!("the sweep is not complete ({}).", record.size());
        tables = tables.into_iter().map(|table| table.with_cautions([&caution])).collect();
    }
    tables
}

/// Each trial that has withheld files: its accuracy by task on its fold, and on each group of them.
fn withheld(record: &SweepRecord) -> Table {
    let finished = record.trials.iter().filter_map(|trial| Some((trial, trial.result.as_ref()?)));
    let tasks = TaskColumns::of(finished.clone().map(|(_, result)| &result.top_1));
    let mut rows = Vec::new();
    for (trial, result) in finished.filter(|(_, result)| !result.withheld.is_empty()) {
        let groups = result.withheld.iter().map(|(group, scores)| (group.clone(), scores));
        for (on, scores) in
            [(format!("fold {}", trial.fold), &result.top_1)].into_iter().chain(groups)
        {
            let labels =
                value_cells(&trial.values).chain([Cell::Count(trial.seed), Cell::text(on)]);
            rows.push(labels.chain(tasks.cells(scores)).collect());
        }
    }
    let headings = record.design.grid.keys().map(String::as_str).chain(["Seed", "Scored on"]);
    let headings = tasks.headings(&Vec::from_iter(headings), "", &[]);
    Table::new(format!("Trials of {} by task", record.name), &headings, rows)
}

/// Steps with their labels and their estimated seconds; none for one that is done.
pub fn jobs(title: &str, jobs: &[(String, Option<f64>)]) -> Table {
    let row = |(label, seconds): &(String, Option<f64>)| {
        let state = Cell::text(if seconds.is_some() { "to run" } else { "done" });
        vec![Cell::text(label), state, Cell::figure(seconds.map(|seconds| seconds / 60.0))]
    };
    let pending: Vec<_> = jobs.iter().filter_map(|(_, seconds)| *seconds).collect();
    let hours = pending.iter().fold(0.0, |sum, seconds| sum + seconds / 3600.0);
    Table::new(format!("Jobs of {title}"), &["Job", "State", "Minutes"], jobs.iter().map(row)).with_note(format!(
        "{} of {} jobs are to run: about {hours:.1} CPU-hours if none stops early. The time is estimated from the networks' sizes, for one core of an AMD EPYC (Zen 3).",
        pending.len(),
        jobs.len()
    ))
}

fn value_cells(values: &BTreeMap<String, Value>) -> impl Iterator<Item = Cell> {
    values.values().map(|value| match (value.as_u64(), value.as_str()) {
        (Some(number), _) => Cell::Count(number),
        (_, Some(text)) => Cell::text(text),
        _ => Cell::text(value),
    })
}
