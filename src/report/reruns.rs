//! The table that ends `evalatin reproduce`: new figures beside the reference and the published ones.

use super::table::{Fitting, signature};
use super::{Cell, Column, Table};
use crate::analysis::cautions;
use crate::analysis::claims::shown_gap;
use crate::dataset::Manifest;
use crate::submission::{REFERENCE, Record, Submission};

/// A run that has just finished.
#[derive(Clone, Debug)]
pub struct Rerun {
    /// Its name.
    pub name: String,
    /// Its counts.
    pub record: Record,
    /// The built-in run to set it against.
    pub reference: Option<Submission>,
}

/// Each new figure that has a reference or a published figure, with its gaps from them.
pub fn reruns(manifest: &Manifest, reruns: &[Rerun]) -> Table {
    let mut rows = Vec::new();
    let mut shown = Vec::new();
    let mut notes = Vec::new();
    for Rerun { name, record, reference } in reruns {
        let reference = reference.as_ref().filter(|run| run.record.gold == record.gold);
        let published = record.reproduces.as_ref().and_then(|name| manifest.published_for(name));
        if reference.is_none() && published.is_none() {
            continue;
        }
        for metric in manifest.metrics() {
            for split in &manifest.splits {
                let Some(new) = record.scorecard().mean(split, metric) else { continue };
                let beside = |other: Option<f64>| {
                    let gap = other.map(|other| Cell::Difference(shown_gap(new, other)));
                    [Cell::figure(other), gap.unwrap_or(Cell::Missing)]
                };
                let mut row = vec![Cell::text(name), Cell::text(metric), Cell::text(&split.name)];
                row.push(Cell::Figure(new));
                row.extend(beside(
                    reference.and_then(|run| run.record.scorecard().mean(split, metric)),
                ));
                row.extend(beside(
                    published.and_then(|all| all.of(metric).get(&split.name).copied()),
                ));
                row.push(Cell::text(record.modality));
                rows.push(row);
            }
        }
        shown.push((name.as_str(), record));
        shown.extend(reference.map(|run| (run.name.as_str(), &run.record)));
        notes.extend(reference.and_then(|reference| how_it_differs(reference, name, record)));
    }
    let mut columns = Vec::from(["System", "Task", "Split", "New"].map(Column::new));
    for other in ["Reference", "Published"].map(Column::new) {
        let gap = Column::keyed(&format!("{}_difference", other.key), "Diff.");
        columns.extend([other, gap.fitted(Fitting::WithPrevious)]);
    }
    columns.push(Column::new("Modality"));
    notes.extend(reruns.first().map(|run| signature(manifest, &run.record.gold)));
    let title = "New runs beside the reference and the published figures".to_owned();
    Table { title, columns, rows, notes, ..Table::default() }
        .with_cautions(cautions(manifest, shown))
}

/// Names the reference, unless it is plainly the same system under the same schedule.
fn how_it_differs(reference: &Submission, name: &str, record: &Record) -> Option<String> {
    let line = format!("The reference run for {name} is {}", reference.name);
    match reference.record.provenance.schedule() {
        Some(schedule) if Some(schedule) != record.provenance.schedule() => {
            Some(format!("{line}, which was trained with the {schedule} schedule."))
        }
        _ => (reference.name.strip_suffix(REFERENCE) != Some(name)).then(|| line + "."),
    }
}
