use std::path::{Path, PathBuf};

use crate::analysis::{Order, Run, Scoreboard, Tally, Test, TestSet, Testing};
use crate::report::{self, OutputFormat, Presentation, Results};
use clap::Args;

use super::selection::{Choice, Location, System, seed_pools};
use super::{Context, Result, choices};

/// The flags that print another table than that of systems.
const VIEWS: [&str; 5] = ["published", "paper", "runs", "draws", "sweep"];

#[derive(Debug, Args)]
pub struct Table {
    /// Stored systems, folders of CoNLL-U or published systems, in the order of the rows [default: every stored system]
    #[arg(value_name = "SYSTEM", conflicts_with_all = VIEWS)]
    systems: Vec<PathBuf>,

    /// Mark the figures that differ significantly from this system's
    #[arg(long, value_name = "SYSTEM", conflicts_with_all = VIEWS)]
    against: Option<PathBuf>,

    /// Show each figure's 95% interval
    #[arg(long, conflicts_with_all = VIEWS)]
    intervals: bool,

    /// Give each seed a row, and not their mean
    #[arg(long, conflicts_with_all = ["paper", "runs", "draws", "sweep"])]
    each_seed: bool,

    /// Also list the published systems that have no stored run
    #[arg(long, conflicts_with_all = ["paper", "runs", "draws", "sweep"])]
    all: bool,

    /// Print each system beside the figures that were published for it
    #[arg(long, group = "view")]
    published: bool,

    /// Print a paper's tables in their own layout: `bacon` or `wu-nicolai`
    #[arg(long, group = "view", value_name = "NAME")]
    paper: Option<String>,

    /// Print each run's validation accuracy, epochs, device and time
    #[arg(long, group = "view")]
    runs: bool,

    /// Print the spread of the systems that have several draws
    #[arg(long, group = "view")]
    draws: bool,

    /// Print the results of a stored sweep
    #[arg(long, group = "view", value_name = "NAME")]
    sweep: Option<String>,

    /// The table's title, from which LaTeX also makes its label
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["paper", "sweep"])]
    caption: Option<String>,

    /// How to write the tables
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,
}

impl Table {
    pub fn run(self, context: &Context) -> Result {
        if self.caption.is_some() && self.format == OutputFormat::Csv {
            return Err("CSV has no title; leave out --caption, or choose another --format".into());
        }
        let results = || -> Result<_> {
            let results = context.stored_results()?;
            Ok(if self.each_seed { results.each_seed() } else { results })
        };
        let mut tables = if let Some(name) = &self.paper {
            let papers = &context.manifest.papers;
            let paper = papers.iter().find(|paper| paper.name == *name).ok_or_else(|| {
                let known: Vec<_> = papers.iter().map(|paper| paper.name.as_str()).collect();
                format!("no paper is called {name:?}; the papers are: {}", known.join(", "))
            })?;
            let results = results()?;
            paper.tables.iter().map(|layout| results.paper(layout)).collect()
        } else if let Some(name) = &self.sweep {
            let unknown = || format!("no stored sweep is called {name:?}");
            report::sweep(&context.store.find_sweep(name)?.ok_or_else(unknown)?)
        } else if self.runs {
            vec![results()?.runs()]
        } else if self.draws {
            vec![results()?.draws()]
        } else if !self.is_beside_published() {
            vec![self.scoreboard(context)?]
        } else if self.all {
            vec![results()?.overview_with_all_published(&full_title(context))]
        } else {
            vec![results()?.overview(&full_title(context))]
        };
        if let Some(caption) = self.caption {
            tables[0].title = caption;
        }
        context.print_tables(&tables, self.format)
    }

    /// Programs that read the plain command's CSV or JSON count on a row for each task and system.
    fn is_beside_published(&self) -> bool {
        let is_plain = self.systems.is_empty() && !self.resamples() && !self.each_seed;
        self.published
            || (is_plain && matches!(self.format, OutputFormat::Csv | OutputFormat::Json))
    }

    fn resamples(&self) -> bool {
        self.intervals || self.against.is_some()
    }

    fn scoreboard(&self, context: &Context) -> Result<report::Table> {
        let manifest = &context.manifest;
        let mut choices = self.choices(context)?;
        let baseline = self.against.as_ref().map(|name| self.baseline(context, name, &mut choices));
        let baseline = baseline.transpose()?;
        let runs = || choices.iter().flat_map(Choice::runs);
        let gold = manifest.gold_digest()?;

        // Stored counts are enough for a plain table, which so needs no download.
        let needs_data = self.resamples() || runs().any(|run| run.stored().is_none());
        if self.intervals && runs().next().is_none() {
            return Err("published figures have no intervals; leave out --intervals".into());
        }
        if self.resamples() {
            Test::default().check_size(choices.len())?;
        } else {
            let stored = runs().filter_map(Location::stored);
            let stored = stored.map(|run| (run.name.clone(), run.record.clone()));
            Results::new(manifest, gold.clone(), stored.collect())?;
        }
        let dataset = needs_data.then(|| context.dataset()).transpose()?;
        let test_set = dataset.as_ref().map(TestSet::load).transpose()?;
        let mut gaps = Vec::new();
        let mut read = |run| match (run, &test_set) {
            (Location::Stored(run), _) if !self.resamples() => Ok(Run::Stored(run)),
            (run, test_set) => {
                let test_set = test_set.as_ref().expect("files and tests have had the data loaded");
                let output = run.read(test_set, context)?;
                if output.record.is_none() {
                    gaps.extend(context.gaps(&output));
                }
                Ok(Run::Counted(Tally::of(&output, test_set).into()))
            }
        };
        let lines = choices.into_iter().map(|choice| choice.line(manifest, &mut read));
        let lines = lines.collect::<Result<Vec<_>>>()?;
        context.note_all(gaps);

        let baseline = baseline.map(|index| lines[index].name.clone());
        let order = if self.systems.is_empty() { Order::ByPaper } else { Order::Given };
        let mut board = Scoreboard::new(manifest, lines, order);
        if let Some(test_set) = test_set.filter(|_| self.resamples()) {
            let pools = seed_pools(context, board.lines.iter().map(|line| line.runs.len()))?;
            let testing = Testing { test_set: &test_set, test: Test::default(), pools: &pools };
            board.resample(testing, baseline.as_deref());
        }
        let titles_only = self.format == OutputFormat::Latex;
        Ok(report::scoreboard(
            &board,
            &gold,
            Presentation { intervals: self.intervals, titles_only },
        ))
    }

    /// All that name a system.
    fn arguments(&self) -> Vec<PathBuf> {
        self.systems.iter().chain(&self.against).cloned().collect()
    }

    fn choices<'a>(&self, context: &'a Context) -> Result<Vec<Choice<'a>>> {
        let mut choices = Choice::find_all(context, &self.systems, &self.arguments())?;
        if self.all {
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

    /// The index of the baseline's row. It is put first if it is not among the rows.
    fn baseline<'a>(
        &self,
        context: &'a Context,
        name: &Path,
        choices: &mut Vec<Choice<'a>>,
    ) -> Result<usize> {
        let baseline = System::find(context, name)?.apart_from_namesakes(name, &self.arguments());
        if self.each_seed && baseline.runs.len() > 1 {
            return Err(format!(
                "with --each-seed the baseline is one run, but {} has {} seeds; name one, such as --against {}",
                baseline.name(),
                baseline.runs.len(),
                baseline.runs[0].name()
            )
            .into());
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

pub fn full_title(context: &Context) -> String {
    let manifest = &context.manifest;
    format!("Full runs on {}: {} in percent", manifest.title, manifest.scoring.metric.title())
}
