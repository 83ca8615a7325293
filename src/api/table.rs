//! Builds the results tables of a paper from stored runs, folders and published scores.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::slice;

use super::selection::{Choice, Location, System, read_runs, seed_pools, systems_by_task};
use super::{Context, Error, Result};
use crate::analysis::{Order, Run, Scoreboard, Tally, Test, TestSet, Testing};
use crate::report::{self, Presentation, Results, Table};
use crate::storage::Digest;

/// Which table [`table`] builds.
#[derive(Clone, Debug)]
pub enum View {
    /// A row for each system, and a column for each task and split.
    Systems(TableOptions),
    /// Each stored system beside the scores that were published for it.
    Published {
        /// Whether each seed has its own row, in place of their mean.
        each_seed: bool,
        /// Whether to add the published systems that have no stored run.
        all: bool,
    },
    /// The tables of the paper with this name, in that paper's layout.
    Paper(String),
    /// Each run's validation accuracy, epochs, device and time.
    Runs,
    /// The spread of the systems that have several random draws.
    Draws,
    /// The results of the stored sweep with this name.
    Sweep(String),
}

/// The options of [`View::Systems`].
#[derive(Clone, Debug, Default)]
pub struct TableOptions {
    /// Stored systems, folders or published systems, in order. If it is empty, every stored system.
    pub systems: Vec<PathBuf>,
    /// A baseline. Scores that differ significantly from the baseline's are marked.
    pub against: Option<PathBuf>,
    /// A system whose row the other rows show their differences from, as in an ablation.
    pub delta: Option<PathBuf>,
    /// Whether to show each score's 95% interval.
    pub intervals: bool,
    /// Whether each seed has its own row, in place of their mean.
    pub each_seed: bool,
    /// Whether to add the published systems that have no stored run.
    pub all: bool,
    /// Whether to show systems by their titles alone, as a paper does.
    pub titles_only: bool,
}

/// The tables of `evalatin table`. Only a paper or a sweep has more than one.
pub fn table(context: &Context, view: &View) -> Result<Vec<Table>> {
    let manifest = &context.manifest;
    Ok(match view {
        View::Systems(options) => vec![options.table_of_tasks(slice::from_ref(context))?],
        View::Published { each_seed, all } => {
            let results = context.stored_results()?;
            let results = if *each_seed { results.each_seed() } else { results };
            let title = results.title();
            vec![if *all {
                results.overview_with_all_published(&title)
            } else {
                results.overview(&title)
            }]
        }
        View::Paper(name) => {
            let Some(paper) = manifest.papers.iter().find(|paper| paper.name == *name) else {
                let known = manifest.papers.iter().map(|paper| paper.name.clone()).collect();
                return Err(Error::UnknownPaper { name: name.clone(), known });
            };
            let results = context.stored_results()?;
            paper.tables.iter().map(|layout| results.paper(layout)).collect()
        }
        View::Runs => vec![context.stored_results()?.runs()],
        View::Draws => vec![context.stored_results()?.draws()],
        View::Sweep(name) => {
            let unknown = || Error::UnknownSweep(name.clone());
            report::sweep(&context.store.find_sweep(name)?.ok_or_else(unknown)?)
        }
    })
}

impl TableOptions {
    /// One table in which each task has a section. A system gets a row in those tasks that have it.
    pub fn table_of_tasks(&self, tasks: &[Context]) -> Result<Table> {
        let mut boards = Vec::new();
        for (task, systems) in tasks.iter().zip(systems_by_task(tasks, &self.systems)?) {
            boards.push(Self { systems, ..self.clone() }.scoreboard(task)?);
        }
        Ok(report::scoreboards(&boards))
    }

    fn resamples(&self) -> bool {
        self.intervals || self.against.is_some()
    }

    fn scoreboard<'a>(
        &self,
        context: &'a Context,
    ) -> Result<(Scoreboard<'a>, Digest, Presentation)> {
        let manifest = &context.manifest;
        let mut choices = self.choices(context)?;
        let mut baseline = None;
        if let Some(name) = &self.against {
            let system = Choice::Runs(System::find(context, name)?);
            baseline = Some(self.baseline(system, name, &mut choices)?);
        }
        let mut delta = None;
        if let Some(name) = &self.delta {
            delta = Some(self.baseline(Choice::find(context, name)?, name, &mut choices)?);
        }
        if !self.resamples() {
            context.rescore_stale(choices.iter_mut().flat_map(Choice::stored_mut))?;
        }
        let runs = || choices.iter().flat_map(Choice::runs);
        let gold = manifest.gold_digest()?;

        // A plain table of stored runs uses their recorded counts, so it needs no download.
        let needs_data = self.resamples() || runs().any(|run| run.stored().is_none());
        if self.intervals && runs().next().is_none() {
            return Err(Error::NoIntervals);
        }
        if self.resamples() {
            Test::default().check_size(choices.len())?;
        } else {
            // This fails if the counts are out of date and the run could not be rescored.
            let stored = runs().filter_map(Location::stored);
            let stored = stored.map(|run| (run.name.clone(), run.record.clone()));
            Results::new(manifest, gold.clone(), stored.collect())?;
        }
        let dataset = needs_data.then(|| context.dataset()).transpose()?;
        let test_set = dataset.as_ref().map(TestSet::load).transpose()?;
        let is_read = |run: &Location| self.resamples() || run.stored().is_none();
        let mut tallies = Vec::new();
        if let Some(test_set) = &test_set {
            let unread = runs().filter(|run| is_read(run)).cloned().collect();
            let tally = |output| Tally::of(&output, test_set);
            tallies = read_runs(unread, NonZeroUsize::MIN, (test_set, context), tally)?;
        }
        let of_files = tallies.iter().filter(|run| run.record.is_none());
        context
            .note_all(of_files.flat_map(|run| context.gaps(&run.name, &run.scorecard)).collect());
        let mut tallies = tallies.into_iter();
        let mut counts = |run| match run {
            Location::Stored(run) if !self.resamples() => Ok(Run::Stored(run)),
            _ => Ok(Run::Counted(tallies.next().expect("each such run was read").into())),
        };
        let lines = choices.into_iter().map(|choice| choice.line(manifest, &mut counts));
        let lines = lines.collect::<Result<Vec<_>>>()?;

        let order = if self.systems.is_empty() { Order::ByPaper } else { Order::Given };
        let mut board = Scoreboard::new(manifest, lines, order);
        if let Some(test_set) = test_set.filter(|_| self.resamples()) {
            let pools = seed_pools(context, board.lines.iter().map(|line| line.runs.len()))?;
            let testing = Testing { test_set: &test_set, test: Test::default(), pools: &pools };
            board.resample(testing, baseline.as_deref());
        }
        let delta = delta.and_then(|name| board.lines.iter().position(|line| line.name == name));
        let look = Presentation { intervals: self.intervals, titles_only: self.titles_only, delta };
        Ok((board, gold, look))
    }

    /// Every system that the options name, including the baselines.
    fn arguments(&self) -> Vec<PathBuf> {
        self.systems.iter().chain(&self.against).chain(&self.delta).cloned().collect()
    }

    fn choices<'a>(&self, context: &'a Context) -> Result<Vec<Choice<'a>>> {
        let mut choices = Choice::find_all(context, &self.systems, &self.arguments())?;
        // A task that has no stored run yet, as the parsing tasks, still has its published ranking.
        if self.all || choices.is_empty() {
            let is_named = |name: &str| self.systems.iter().any(|system| system == Path::new(name));
            let mut others = Choice::only_published(context)?;
            others.retain(|choice| !matches!(choice, Choice::Published(name, _) if is_named(name)));
            choices.extend(others);
        }
        if self.each_seed {
            choices = choices.into_iter().flat_map(Choice::each_seed).collect();
        }
        Ok(choices)
    }

    /// The name of a baseline's row. A baseline that has no row is inserted as the first.
    /// `reference` is what the caller called it.
    fn baseline<'a>(
        &self,
        baseline: Choice<'a>,
        reference: &Path,
        choices: &mut Vec<Choice<'a>>,
    ) -> Result<String> {
        let baseline = match baseline {
            Choice::Runs(system) => {
                Choice::Runs(system.with_distinct_name(reference, &self.arguments()))
            }
            published => published,
        };
        if let runs @ [first, _, ..] = baseline.runs()
            && self.each_seed
        {
            return Err(Error::BaselineHasSeeds {
                name: baseline.name(),
                seeds: runs.len(),
                first_run: first.name().to_owned(),
            });
        }
        let is_it = |choice: &Choice| match (choice, &baseline) {
            (Choice::Runs(system), Choice::Runs(baseline)) => system.is(baseline),
            (Choice::Published(_, row), Choice::Published(_, baseline)) => {
                row.system == baseline.system
            }
            _ => false,
        };
        let index = choices.iter().position(is_it);
        if index.is_none() {
            choices.insert(0, baseline);
        }
        Ok(choices[index.unwrap_or(0)].name())
    }
}
