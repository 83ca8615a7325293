//! The tables that set stored runs beside published figures.

use std::collections::BTreeMap;

use super::table::signature;
use super::{Cell, Column, Table};
use crate::corpus::Task;
use crate::dataset::{Manifest, PaperTable, Published};
use crate::storage::Digest;
use crate::submission::Record;

/// Runs on one task whose counts all come from its present gold files.
#[derive(Clone, Debug)]
pub struct Results<'a> {
    pub(super) manifest: &'a Manifest,
    gold: Digest,
    pub(super) runs: Vec<(String, Record)>,
}

/// A run that was scored against other gold files than the manifest now names.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0} was scored against other gold files than the manifest's; score it anew with `evalatin reproduce {0}`"
)]
pub struct StaleCounts(String);

/// A row of the overview: a run, published figures, or both.
struct Line<'a> {
    system: &'a str,
    record: Option<&'a Record>,
    published: Option<&'a Published>,
}

impl<'a> Results<'a> {
    /// Takes named runs, and the digest of the manifest's gold files.
    pub fn new(
        manifest: &'a Manifest,
        gold: Digest,
        runs: Vec<(String, Record)>,
    ) -> Result<Self, StaleCounts> {
        match runs.iter().find(|(_, record)| record.gold != gold) {
            Some((name, _)) => Err(StaleCounts(name.clone())),
            None => Ok(Self { manifest, gold, runs }),
        }
    }

    /// The runs by split, for both tasks: reproduced, published and their difference.
    pub fn overview(&self, title: &str) -> Table {
        self.lines_table(title, self.run_lines().collect())
    }

    /// The overview, and after it the published systems that have no run.
    pub fn overview_with_all_published(&self, title: &str) -> Table {
        let unmatched = self
            .manifest
            .published
            .iter()
            .filter(|published| self.run(&published.system).is_none());
        let unmatched = unmatched.map(|published| Line {
            system: &published.system,
            record: None,
            published: Some(published),
        });
        self.lines_table(title, self.run_lines().chain(unmatched).collect())
    }

    /// A paper's table in its own layout, with each figure beside ours.
    pub fn paper(&self, layout: &PaperTable) -> Table {
        let mut columns: Vec<_> =
            layout.headings.iter().map(|heading| Column::new(heading)).collect();
        columns.extend(
            layout
                .columns
                .iter()
                .flat_map(|column| comparison_columns(Column::new(&column.heading))),
        );
        let rows = layout.rows.iter().map(|row| {
            let cells =
                layout.columns.iter().filter_map(|column| layout.locate(row, column)).flat_map(
                    |(system, task, on)| {
                        self.compare(
                            &Line {
                                system,
                                record: self.run(system),
                                published: self.manifest.published_for(system),
                            },
                            task,
                            on,
                        )
                    },
                );
            row.labels.iter().map(Cell::text).chain(cells).collect()
        });
        let rows: Vec<Vec<_>> = rows.collect();
        let cells = || {
            layout.rows.iter().flat_map(|row| {
                layout.columns.iter().filter_map(|column| layout.locate(row, column))
            })
        };
        let is_shown = |name: &str| cells().any(|(system, ..)| system == name);
        let has_gaps = rows.iter().flatten().any(|cell| *cell == Cell::Missing);
        let gaps = has_gaps.then(|| "A dash marks a system without a stored run.".to_owned());
        Table {
            title: layout.title.clone(),
            columns,
            rows,
            notes: gaps
                .into_iter()
                .chain(self.schedules(is_shown))
                .chain([self.signature()])
                .collect(),
        }
    }

    /// Says which schedule trained each shown network, and which of them stopped early.
    fn schedules(&self, is_shown: impl Fn(&str) -> bool) -> Option<String> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (system, record) in self.runs.iter().filter(|(system, _)| is_shown(system)) {
            if let Some(schedule) = record.provenance.schedule() {
                let end =
                    if record.training.stopped_early { "stopped early" } else { "all epochs" };
                groups.entry(format!("{schedule}, {end}")).or_default().push(system.as_str());
            }
        }
        let groups: Vec<_> =
            groups.iter().map(|(how, systems)| format!("{how} ({})", systems.join(", "))).collect();
        (!groups.is_empty()).then(|| format!("Schedules: {}.", groups.join("; ")))
    }

    pub(super) fn signature(&self) -> String {
        signature(&self.manifest.name, &self.gold)
    }

    pub(super) fn published_beside(&self, record: &Record) -> Option<&'a Published> {
        self.manifest.published_for(record.reproduces.as_ref()?)
    }

    fn run(&self, system: &str) -> Option<&Record> {
        self.runs.iter().find(|(name, _)| name == system).map(|(_, record)| record)
    }

    fn run_lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.runs.iter().map(|(system, record)| Line {
            system,
            record: Some(record),
            published: self.published_beside(record),
        })
    }

    fn lines_table(&self, title: &str, lines: Vec<Line>) -> Table {
        let splits = &self.manifest.splits;
        let mut columns = vec![Column::new("Task"), Column::new("System")];
        columns.extend(splits.iter().flat_map(|split| {
            comparison_columns(Column { key: split.name.clone(), heading: split.title.clone() })
        }));
        let mut rows = Vec::new();
        for task in Task::ALL {
            for line in &lines {
                let figures: Vec<_> =
                    splits.iter().flat_map(|split| self.compare(line, task, &split.name)).collect();
                if figures.iter().any(|cell| *cell != Cell::Missing) {
                    rows.push([vec![Cell::text(task), Cell::text(line.system)], figures].concat());
                }
            }
        }
        let mut sources = BTreeMap::<_, Vec<_>>::new();
        for line in &lines {
            if let Some(published) = line.published {
                sources.entry(&published.source).or_default().push(line.system);
            }
        }
        let cite = |(source, systems): (_, Vec<_>)| {
            format!("Published, for {}: {source}.", systems.join(", "))
        };
        let notes = sources
            .into_iter()
            .map(cite)
            .chain(self.schedules(|_| true))
            .chain([self.signature()])
            .collect();
        Table { title: title.to_owned(), columns, rows, notes }
    }

    fn compare(&self, line: &Line, task: Task, on: &str) -> [Cell; 3] {
        let ours = line.record.and_then(|record| record.scorecard().on(self.manifest, on, task));
        let theirs = line.published.and_then(|published| published.of(task).get(on).copied());
        // The difference is that of the figures as shown, so that a reader's subtraction agrees.
        let shown = |figure: f64| format!("{figure:.2}").parse().unwrap_or(figure);
        let difference = ours.zip(theirs).map(|(ours, theirs)| shown(ours) - shown(theirs));
        [
            Cell::figure(ours),
            Cell::figure(theirs),
            difference.map_or(Cell::Missing, Cell::Difference),
        ]
    }
}

fn comparison_columns(ours: Column) -> [Column; 3] {
    let beside = |key, heading: &str| Column {
        key: format!("{}_{key}", ours.key),
        heading: heading.to_owned(),
    };
    [ours.clone(), beside("published", "Published"), beside("difference", "Diff.")]
}
