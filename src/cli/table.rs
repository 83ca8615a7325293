use std::path::{Path, PathBuf};

use crate::analysis::{Order, Run, Scoreboard, Tally, Test, TestSet};
use crate::report::{self, OutputFormat, Presentation, Results};
use clap::Args;

use super::context::System;
use super::selection::{Choice, has_namesake};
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
    #[arg(long, conflicts_with_all = VIEWS)]
    each_seed: bool,

    /// Also list the published systems that have no stored run
    #[arg(long, conflicts_with_all = ["paper", "runs", "draws", "sweep"])]
    all: bool,

    /// Print each run beside the figures that were published for it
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
        let results = || context.stored_results();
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

    /// Programs that read the plain command's CSV or JSON count on a row for each task and run.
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
        let systems = || choices.iter().flat_map(Choice::systems);
        let gold = manifest.gold_digest()?;

        // Stored counts are enough for a plain table, which so needs no download.
        let needs_data =
            self.resamples() || systems().any(|system| matches!(system, System::Files(_)));
        if self.resamples() {
            Test::default().check_size(choices.len())?;
        } else {
            let stored = systems().filter_map(|system| match system {
                System::Stored(run) => Some((run.name.clone(), run.record.clone())),
                System::Files(_) => None,
            });
            Results::new(manifest, gold.clone(), stored.collect())?;
        }
        let dataset = needs_data.then(|| context.dataset()).transpose()?;
        let test_set = dataset.as_ref().map(TestSet::load).transpose()?;
        let mut gaps = Vec::new();
        let mut read = |system| match (system, &test_set) {
            (System::Stored(run), _) if !self.resamples() => Ok(Run::Stored(run)),
            (system, test_set) => {
                let test_set = test_set.as_ref().expect("files and tests have had the data loaded");
                let path = system.path().map(|path| path.display().to_string());
                let mut output = context.output(system, test_set)?;
                if let Some(path) = path {
                    if has_namesake(self.systems.iter().chain(&self.against), &output.name) {
                        output.name = path;
                    }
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
            board.resample(&test_set, Test::default(), baseline.as_deref());
        }
        let titles_only = self.format == OutputFormat::Latex;
        Ok(report::scoreboard(
            &board,
            &gold,
            Presentation { intervals: self.intervals, titles_only },
        ))
    }

    fn choices<'a>(&self, context: &'a Context) -> Result<Vec<Choice<'a>>> {
        let mut choices = match &self.systems[..] {
            [] => Choice::stored(context)?,
            named => named.iter().map(|name| Choice::find(context, name)).collect::<Result<_>>()?,
        };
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
        let mut baseline = Choice::find(context, name)?;
        if self.each_seed {
            baseline = baseline.each_seed().remove(0);
        }
        let systems = baseline.systems();
        if systems.is_empty() {
            let name = name.display();
            return Err(format!(
                "{name} has only published figures, and a test needs its labels; give --against a stored run or a folder"
            )
            .into());
        }
        let is_it = |choice: &Choice| {
            let others = choice.systems();
            others.len() == systems.len() && others.iter().zip(systems).all(|(a, b)| a.is(b))
        };
        let index = choices.iter().position(is_it);
        if index.is_none() {
            choices.insert(0, baseline);
        }
        Ok(index.unwrap_or(0))
    }
}

pub fn full_title(context: &Context) -> String {
    format!("Full runs on {}: accuracy in percent", context.manifest.title)
}
