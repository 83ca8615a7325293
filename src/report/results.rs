//! The tables that set stored runs beside published figures.

use std::collections::BTreeMap;
use std::ops::Range;

use super::table::{Fitting, signature};
use super::{Cell, Column, Table};
use crate::analysis::claims::shown_gap;
use crate::analysis::{NamedRecord, by_system, cautions, family, system_name};
use crate::dataset::{Manifest, Modality, PaperTable, Published};
use crate::metric::Metric;
use crate::score::Scorecard;
use crate::storage::Digest;
use crate::submission::{Record, split_reference};

const BESIDE_PUBLISHED: &str =
    "each of our figures is followed by the published one, and by their difference";

/// Runs on one task whose counts all come from its present gold files.
#[derive(Clone, Debug)]
pub struct Results<'a> {
    pub(super) manifest: &'a Manifest,
    gold: Digest,
    /// The runs, with those of one system next to each other.
    pub(super) runs: Vec<NamedRecord>,
    /// Each system's name, and the range of its runs.
    pub(super) systems: Vec<(String, Range<usize>)>,
}

/// A run that was scored against other gold files than the manifest now names.
#[derive(Debug, thiserror::Error)]
#[error("{name} was scored against other gold files than the manifest's; {remedy}")]
pub struct StaleCounts {
    name: String,
    remedy: String,
}

impl StaleCounts {
    fn of(name: &str, record: &Record) -> Self {
        let modality = record.modality;
        let remedy = if record.is_import() {
            format!(
                "with the same --manifest, score it anew by `evalatin import DIR --name {name} --modality {modality} --replace`"
            )
        } else {
            "score it anew by repeating the `evalatin reproduce` that made it".to_owned()
        };
        Self { name: name.to_owned(), remedy }
    }
}

/// A row of figures: runs, published figures, or both.
struct Line<'a> {
    system: &'a str,
    /// The figures are the means over these.
    records: Vec<&'a Record>,
    published: Option<&'a Published>,
}

impl Line<'_> {
    fn modality(&self) -> Modality {
        let of_run = self.records.first().map(|record| record.modality);
        of_run.or(self.published.map(|published| published.modality)).unwrap_or_default()
    }
}

impl<'a> Results<'a> {
    /// Takes named runs, and the digest of the manifest's gold files.
    pub fn new(
        manifest: &'a Manifest,
        gold: Digest,
        runs: Vec<(String, Record)>,
    ) -> Result<Self, StaleCounts> {
        let mut results = Self { manifest, gold, runs: Vec::new(), systems: Vec::new() };
        for seeds in by_system(runs) {
            let name = system_name(seeds.iter().map(|(name, _)| name.as_str()));
            let first = results.runs.len();
            results.runs.extend(seeds);
            results.systems.push((name, first..results.runs.len()));
        }
        match results.runs.iter().find(|(_, record)| record.gold != results.gold) {
            Some((name, record)) => Err(StaleCounts::of(name, record)),
            None => Ok(results),
        }
    }

    /// The same with a row for each run, and not for each system's mean over its seeds.
    pub fn each_seed(self) -> Self {
        let alone = |(index, (name, _)): (usize, &NamedRecord)| (name.clone(), index..index + 1);
        Self { systems: self.runs.iter().enumerate().map(alone).collect(), ..self }
    }

    /// The same with only the runs of these systems, under any seed, and their reference runs.
    pub fn only(self, systems: &[String]) -> Result<Self, StaleCounts> {
        let is_wanted = |(run, _): &NamedRecord| {
            systems.iter().any(|system| family(system) == family(split_reference(run).0))
        };
        Self::new(self.manifest, self.gold, self.runs.into_iter().filter(is_wanted).collect())
    }

    /// The title of a table of stored runs.
    pub fn title(&self) -> String {
        let formula = self.manifest.scoring.formula.title();
        format!("Full runs on {}: {formula} in percent", self.manifest.title)
    }

    /// The systems by split, for each metric: reproduced, published and their difference.
    pub fn overview(&self, title: &str) -> Table {
        self.lines_table(title, self.run_lines().collect())
    }

    /// The runs by split, for runs so reduced that published figures say nothing about them.
    pub fn overview_without_published(&self, title: &str) -> Table {
        let lines = self.run_lines().map(|line| Line { published: None, ..line });
        let mut table = self.lines_table(title, lines.collect());
        // After the two labels, each split has our figure, the published one and their difference.
        // The modality is last, where the next split's figure would be.
        let is_kept = |column: &usize| *column < 2 || (column - 2).is_multiple_of(3);
        let kept: Vec<_> = (0..table.columns.len()).filter(is_kept).collect();
        table.columns = kept.iter().map(|&column| table.columns[column].clone()).collect();
        for row in &mut table.rows {
            *row = kept.iter().map(|&column| row[column].clone()).collect();
        }
        table
    }

    /// The overview, and after it the published systems that have no run.
    pub fn overview_with_all_published(&self, title: &str) -> Table {
        let unmatched =
            self.manifest.published.iter().filter(|published| {
                self.runs.iter().all(|(name, _)| family(name) != published.system)
            });
        let unmatched = unmatched.map(|published| Line {
            system: &published.system,
            records: Vec::new(),
            published: Some(published),
        });
        self.lines_table(title, self.run_lines().chain(unmatched).collect())
    }

    /// A paper's table in its own layout, with each figure beside ours. Ours is the mean over a
    /// system's seeds, as it is where claims count the cells that match.
    pub fn paper(&self, layout: &PaperTable) -> Table {
        let mut shown = BTreeMap::new();
        let mut rows = Vec::new();
        for row in &layout.rows {
            let mut cells: Vec<_> = row.labels.iter().map(Cell::text).collect();
            for (system, metric, on) in
                layout.columns.iter().filter_map(|at| layout.locate(row, at))
            {
                let seeds = self.seeds(system);
                let records = seeds.iter().map(|(_, record)| record).collect();
                // A variant, such as another reading of the paper, has no figures in its own name.
                let of_original = || self.published_beside(&seeds.first()?.1);
                let published = self.manifest.published_for(system).or_else(of_original);
                let line = Line { system, records, published };
                cells.extend(self.compare(&line, metric, on));
                shown.insert(system, seeds);
            }
            rows.push(cells);
        }

        let mut notes = Vec::new();
        if rows.iter().flatten().any(|cell| *cell == Cell::Missing) {
            notes.push("A dash marks a system without a stored run.".to_owned());
        }
        for (system, seeds) in shown.iter().filter(|(_, seeds)| seeds.len() > 1) {
            notes.push(format!("The figures of {system} are means over {} seeds.", seeds.len()));
        }
        let runs =
            || shown.values().copied().flatten().map(|(name, record)| (name.as_str(), record));
        for modality in Modality::ALL {
            let of_modality = runs().filter(|(_, record)| record.modality == modality);
            let names: Vec<_> = of_modality.map(|(name, _)| name).collect();
            if !names.is_empty() {
                notes.push(format!("{}: {}.", modality.heading(), names.join(", ")));
            }
        }
        notes.extend(schedules(runs()));
        notes.push(self.signature());
        let labels = layout.headings.iter().map(|heading| Column::new(heading));
        let figures = layout.columns.iter().map(|column| Column::new(&column.heading));
        let columns = labels.chain(figures.flat_map(comparison_columns)).collect();
        let is_shown = |run: &str| shown.values().copied().flatten().any(|(name, _)| name == run);
        Table { title: layout.title.clone(), columns, rows, notes, ..Table::default() }
            .with_legend(BESIDE_PUBLISHED)
            .with_cautions(self.cautions(is_shown))
    }

    pub(super) fn cautions(&self, is_shown: impl Fn(&str) -> bool) -> Vec<String> {
        let runs = self.runs.iter().map(|(name, record)| (name.as_str(), record));
        cautions(self.manifest, runs.filter(|(name, _)| is_shown(name)))
    }

    pub(super) fn signature(&self) -> String {
        signature(self.manifest, &self.gold)
    }

    pub(super) fn published_beside(&self, record: &Record) -> Option<&'a Published> {
        self.manifest.published_for(record.reproduces.as_ref()?)
    }

    /// The runs that a system's name stands for.
    fn seeds(&self, system: &str) -> &[NamedRecord] {
        let found = self.systems.iter().find(|(name, _)| name == system || family(name) == system);
        found.map_or(&[], |(_, runs)| &self.runs[runs.clone()])
    }

    fn run_lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.systems.iter().map(|(system, runs)| Line {
            system,
            records: self.runs[runs.clone()].iter().map(|(_, record)| record).collect(),
            published: self.published_beside(&self.runs[runs.start].1),
        })
    }

    fn lines_table(&self, title: &str, lines: Vec<Line>) -> Table {
        let splits = self.manifest.shown_splits();
        let mut columns = vec![Column::new("Task"), Column::new("System")];
        columns.extend(
            splits
                .clone()
                .flat_map(|split| comparison_columns(Column::keyed(&split.name, &split.title))),
        );
        columns.push(Column::new("Modality").shown_if(false));
        let mut table = Table { title: title.to_owned(), columns, ..Table::default() };
        let mut sections = Vec::new();
        for modality in Modality::ALL {
            for metric in self.manifest.metrics() {
                for line in lines.iter().filter(|line| line.modality() == modality) {
                    let figures: Vec<_> = splits
                        .clone()
                        .flat_map(|split| self.compare(line, metric, &split.name))
                        .collect();
                    if figures.iter().any(|cell| *cell != Cell::Missing) {
                        let labels = vec![Cell::text(metric), Cell::text(line.system)];
                        table.rows.push([labels, figures, vec![Cell::text(modality)]].concat());
                        sections.push(modality.heading().to_owned());
                    }
                }
            }
        }
        table.divide(sections);
        table.notes = sources(lines.iter().filter_map(|line| Some((line.system, line.published?))));
        table.notes.extend(
            seed_counts(lines.iter().map(|line| (line.system, line.records.len())))
                .map(|counts| format!("Means over {counts}.")),
        );
        let records =
            lines.iter().flat_map(|line| line.records.iter().map(|&run| (line.system, run)));
        table.notes.extend(schedules(records));
        if lines.iter().any(|line| line.published.is_some()) {
            table = table.with_legend(BESIDE_PUBLISHED);
        } else {
            // The columns of published figures and of differences would hold only dashes.
            let beside = table.columns.iter_mut().filter(|it| it.fitting == Fitting::WithPrevious);
            beside.for_each(|column| column.is_shown = false);
        }
        table.with_note(self.signature()).with_cautions(self.cautions(|_| true))
    }

    fn compare(&self, line: &Line, metric: Metric, on: &str) -> [Cell; 3] {
        let runs = line.records.iter().map(|run| run.scorecard());
        let ours = Scorecard::over_runs(runs, self.manifest, on, metric).map(|seeds| seeds.mean);
        let theirs = line.published.and_then(|published| published.of(metric).get(on).copied());
        let difference = ours.zip(theirs).map(|(ours, theirs)| shown_gap(ours, theirs));
        [
            Cell::figure(ours),
            Cell::figure(theirs),
            difference.map_or(Cell::Missing, Cell::Difference),
        ]
    }
}

fn comparison_columns(ours: Column) -> [Column; 3] {
    let beside = |key, heading| {
        Column::keyed(&format!("{}_{key}", ours.key), heading).fitted(Fitting::WithPrevious)
    };
    [ours.clone(), beside("published", "Published"), beside("difference", "Diff.")]
}

/// A note for each source of published figures, with the names of its systems.
pub(super) fn sources<'a>(shown: impl Iterator<Item = (&'a str, &'a Published)>) -> Vec<String> {
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    for (system, published) in shown {
        sources.entry(&published.source).or_default().push(system);
    }
    let cite = |(source, systems): (_, Vec<_>)| {
        format!("Source of the published figures for {}: {source}.", systems.join(", "))
    };
    sources.into_iter().map(cite).collect()
}

/// The systems that have several seeds, by their number: `2 seeds (a, b); 3 seeds (c)`.
pub(super) fn seed_counts(
    systems: impl Iterator<Item = (impl AsRef<str>, usize)>,
) -> Option<String> {
    let mut by_count = BTreeMap::<_, Vec<_>>::new();
    for (name, count) in systems.filter(|&(_, count)| count > 1) {
        by_count.entry(count).or_default().push(name.as_ref().to_owned());
    }
    let groups =
        by_count.iter().map(|(count, names)| format!("{count} seeds ({})", names.join(", ")));
    (!by_count.is_empty()).then(|| Vec::from_iter(groups).join("; "))
}

/// Says which schedule trained each network, and which of them stopped early.
pub(super) fn schedules<'a>(runs: impl Iterator<Item = (&'a str, &'a Record)>) -> Option<String> {
    let mut groups = BTreeMap::<_, Vec<&str>>::new();
    for (system, record) in runs {
        if let Some(schedule) = record.provenance.schedule() {
            let end = if record.training.stopped_early { "stopped early" } else { "all epochs" };
            let systems = groups.entry(format!("{schedule}, {end}")).or_default();
            // A system's seeds may come under one name.
            if !systems.contains(&system) {
                systems.push(system);
            }
        }
    }
    let groups: Vec<_> =
        groups.iter().map(|(how, systems)| format!("{how} ({})", systems.join(", "))).collect();
    (!groups.is_empty()).then(|| format!("Training schedules: {}.", groups.join("; ")))
}
