//! Builds the results tables of a paper from stored runs, folders and published scores.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::selection::{Choice, Location, System, read_runs, seed_pools};
use super::{Context, Error, Result};
use crate::analysis::{Order, Run, Scoreboard, Tally, Test, TestSet, Testing};
use crate::report::{self, Presentation, Results, Table};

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
        View::Systems(options) => vec![options.scoreboard(context)?],
        View::Published { each_seed, all } => {
            let results = context.stored_results()?;
            let results = if *each_seed { results.each_seed() } else { results };
            let formula = manifest.scoring.formula.title();
            let title = format!("Full runs on {}: {formula} in percent", manifest.title);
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
    fn resamples(&self) -> bool {
        self.intervals || self.against.is_some()
    }

    fn scoreboard(&self, context: &Context) -> Result<Table> {
        let manifest = &context.manifest;
        let mut choices = self.choices(context)?;
        let baseline = self.against.as_ref().map(|name| self.baseline(context, name, &mut choices));
        let baseline = baseline.transpose()?;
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

        let baseline = baseline.map(|index| lines[index].name.clone());
        let order = if self.systems.is_empty() { Order::ByPaper } else { Order::Given };
        let mut board = Scoreboard::new(manifest, lines, order);
        if let Some(test_set) = test_set.filter(|_| self.resamples()) {
            let pools = seed_pools(context, board.lines.iter().map(|line| line.runs.len()))?;
            let testing = Testing { test_set: &test_set, test: Test::default(), pools: &pools };
            board.resample(testing, baseline.as_deref());
        }
        let look = Presentation { intervals: self.intervals, titles_only: self.titles_only };
        Ok(report::scoreboard(&board, &gold, look))
    }

    /// Every system that the options name, including the baseline.
    fn arguments(&self) -> Vec<PathBuf> {
        self.systems.iter().chain(&self.against).cloned().collect()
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

    /// The index of the baseline's row. A baseline that has no row is inserted as the first.
    fn baseline<'a>(
        &self,
        context: &'a Context,
        name: &Path,
        choices: &mut Vec<Choice<'a>>,
    ) -> Result<usize> {
        let baseline = System::find(context, name)?.with_distinct_name(name, &self.arguments());
        if self.each_seed && baseline.runs.len() > 1 {
            return Err(Error::BaselineHasSeeds {
                name: baseline.name(),
                seeds: baseline.runs.len(),
                first_run: baseline.runs[0].name().to_owned(),
            });
        }
        let is_it =
            |choice: &Choice| matches!(choice, Choice::Runs(system) if system.is(&baseline));
        let index = choices.iter().position(is_it);
        if index.is_none() {
            choices.insert(0, Choice::Runs(baseline));
        }
        Ok(index.unwrap_or(0))
    }
}
