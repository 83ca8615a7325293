//! The figures of a paper's table: a line for each system, and a column for each metric and split.

use super::difference::Contest;
use super::{Compared, Description, Estimate, Scope, Tally, Test, Testing, holm, system_name};
use crate::dataset::{Manifest, Modality, Published, Split};
use crate::metric::Metric;
use crate::parallel;
use crate::score::{Scorecard, Spread};
use crate::submission::{Record, Submission};

/// One run of a system.
#[derive(Clone, Debug)]
pub enum Run {
    /// Its stored counts, which need no data.
    Stored(Box<Submission>),
    /// Its counts by sentence, which can be resampled.
    Counted(Box<Tally>),
}

impl Run {
    /// Its name.
    pub fn name(&self) -> &str {
        match self {
            Self::Stored(submission) => &submission.name,
            Self::Counted(tally) => &tally.name,
        }
    }

    /// Its record. A folder of files has none.
    pub fn record(&self) -> Option<&Record> {
        match self {
            Self::Stored(submission) => Some(&submission.record),
            Self::Counted(tally) => tally.record.as_ref(),
        }
    }

    fn scorecard(&self) -> &Scorecard {
        match self {
            Self::Stored(submission) => submission.record.scorecard(),
            Self::Counted(tally) => &tally.scorecard,
        }
    }

    fn tally(&self) -> Option<&Tally> {
        match self {
            Self::Stored(_) => None,
            Self::Counted(tally) => Some(tally),
        }
    }
}

/// A system's figure under one metric on one split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// The accuracy over the system's runs.
    pub seeds: Spread,
    /// Its interval, once it is resampled.
    pub interval: Option<Estimate>,
    /// The corrected p-value of its difference from the baseline, if it was tested.
    pub p: Option<f64>,
    /// What that p-value is about.
    pub compared: Option<Compared>,
}

/// A system and its figures.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// The name that commands take.
    pub name: String,
    /// What readers are told.
    pub description: Description,
    /// What it learnt from.
    pub modality: Modality,
    /// Its runs under different seeds. Published figures have none.
    pub runs: Vec<Run>,
    /// The published figures, if the line shows those.
    pub published: Option<&'a Published>,
    /// One for each of [`Scoreboard::columns`].
    pub figures: Vec<Option<Figure>>,
}

impl<'a> Line<'a> {
    /// The line of one run, or of several that differ in their seeds. It panics if there is none.
    pub fn of_runs(manifest: &Manifest, runs: Vec<Run>) -> Self {
        let name = system_name(runs.iter().map(Run::name));
        // One import with a title is enough for all seeds.
        let mut records = runs.iter().filter_map(Run::record);
        let titled = records.find(|record| record.provenance.title().is_some());
        let record = titled.or(runs[0].record());
        let figure = |(metric, split)| {
            let each = runs.iter().map(|run| run.scorecard().mean(split, metric));
            Figure::of(&each.collect::<Option<Vec<_>>>()?)
        };
        Self {
            description: match record {
                Some(record) => Description::of_run(manifest, &name, record),
                None => Description::bare(&name),
            },
            name,
            modality: record.map(|record| record.modality).unwrap_or_default(),
            figures: Scoreboard::columns(manifest).map(figure).collect(),
            published: None,
            runs,
        }
    }

    /// The line of a system's published figures.
    pub fn of_published(manifest: &Manifest, name: &str, published: &'a Published) -> Self {
        let figure =
            |(metric, split): (_, &Split)| Figure::of(&[*published.of(metric).get(&split.name)?]);
        Self {
            name: name.to_owned(),
            description: Description::of_published(manifest, &published.system),
            modality: published.modality,
            runs: Vec::new(),
            published: Some(published),
            figures: Scoreboard::columns(manifest).map(figure).collect(),
        }
    }

    /// What its tests against the baseline are about: the systems only if every one of them is.
    pub fn compared(&self) -> Option<Compared> {
        self.figures.iter().flatten().filter_map(|figure| figure.compared).min()
    }

    /// What ranks it: a line with more figures stands above one with fewer, since their means
    /// would be over different columns.
    fn merit(&self) -> (usize, f64) {
        let means = self.figures.iter().flatten().map(|figure| figure.seeds.mean);
        (means.clone().count(), means.sum())
    }
}

impl Figure {
    fn of(accuracies: &[f64]) -> Option<Self> {
        Some(Self { seeds: Spread::of(accuracies)?, interval: None, p: None, compared: None })
    }
}

/// How the lines of a scoreboard stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// As the user named them. All compete, whatever their modality.
    Given,
    /// By modality, and ranked within it.
    Ranked,
    /// By modality and then by paper, and ranked within that. Published figures come last.
    ByPaper,
}

/// Systems side by side.
#[derive(Clone, Debug)]
pub struct Scoreboard<'a> {
    /// The task.
    pub manifest: &'a Manifest,
    /// The systems, in order.
    pub lines: Vec<Line<'a>>,
    /// That order.
    pub order: Order,
    /// The settings of the resampling, if there was one.
    pub test: Option<Test>,
    /// The name of the line that the others were tested against.
    pub baseline: Option<String>,
}

impl<'a> Scoreboard<'a> {
    /// Puts lines in order.
    pub fn new(manifest: &'a Manifest, mut lines: Vec<Line<'a>>, order: Order) -> Self {
        if order != Order::Given {
            lines.sort_by(|a, b| {
                let [a, b] = [a, b].map(Line::merit);
                b.0.cmp(&a.0).then(b.1.total_cmp(&a.1))
            });
            lines.sort_by_cached_key(|line| {
                let work = line.description.work.clone().filter(|_| line.published.is_none());
                let group = (line.published.is_some(), work.is_none(), work);
                (line.modality, (order == Order::ByPaper).then_some(group))
            });
        }
        Self { manifest, lines, order, test: None, baseline: None }
    }

    /// The metric and the split of each column.
    pub fn columns(manifest: &Manifest) -> impl Iterator<Item = (Metric, &Split)> {
        let of_metric = |metric| manifest.shown_splits().map(move |split| (metric, split));
        manifest.metrics().into_iter().flat_map(of_metric)
    }

    /// Whether two lines may be set against each other.
    pub fn compete(&self, a: &Line, b: &Line) -> bool {
        self.order == Order::Given || a.modality == b.modality
    }

    /// Gives an interval to each figure of counted runs, and tests it against the line that is
    /// called `baseline`. That was chosen in advance, so Holm's family is one column's tests.
    pub fn resample(&mut self, testing: Testing, baseline: Option<&str>) {
        self.test = Some(testing.test);
        self.baseline = baseline.map(String::from);
        let columns = Self::columns(self.manifest).enumerate().collect();
        let limit = testing.test.concurrency(self.lines.len());
        let resample = |(column, (metric, split))| {
            self.resampled(column, (&Scope::from(split), metric), testing)
        };
        for (column, figures) in
            parallel::map_within(limit, columns, resample).into_iter().enumerate()
        {
            for (line, figure) in figures {
                self.lines[line].figures[column] = Some(figure);
            }
        }
    }

    /// One column's figures with their intervals and tests, each with the index of its line.
    fn resampled(
        &self,
        column: usize,
        cell: (&Scope, Metric),
        testing: Testing,
    ) -> Vec<(usize, Figure)> {
        let mut figures = Vec::new();
        let mut systems = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let tallies: Vec<_> = line.runs.iter().filter_map(Run::tally).collect();
            if let Some(figure) = line.figures[column].filter(|_| !tallies.is_empty()) {
                figures.push((index, figure));
                systems.push(tallies);
            }
        }
        if systems.is_empty() {
            return figures;
        }
        let seeds = figures.iter().map(|(_, figure)| figure.seeds).collect();
        let contest = Contest::new(&systems, seeds, cell, testing);
        for (system, (_, figure)) in figures.iter_mut().enumerate() {
            figure.interval = Some(contest.resampling.accuracy(system));
        }

        let lines = Vec::from_iter(figures.iter().map(|&(index, _)| &self.lines[index]));
        if let Some(base) = lines.iter().position(|line| Some(&line.name) == self.baseline.as_ref())
        {
            let is_rival =
                |&other: &usize| other != base && self.compete(lines[other], lines[base]);
            let rivals = Vec::from_iter((0..lines.len()).filter(is_rival));
            let (alone, compared): (Vec<_>, Vec<_>) =
                rivals.iter().map(|&rival| contest.p(rival, base)).unzip();
            for (rival, (p, compared)) in
                rivals.into_iter().zip(holm(&alone).into_iter().zip(compared))
            {
                let (_, figure) = &mut figures[rival];
                figure.p = Some(p);
                figure.compared = Some(compared);
            }
        }
        figures
    }
}
