use std::path::PathBuf;

use crate::api::{self, TableOptions, View};
use crate::report::OutputFormat;
use clap::{ArgGroup, Args};

use super::caption_options::CaptionOptions;
use super::metric_options::{MetricOptions, SplitOption};
use super::{Context, Result, choices};

/// The flags that choose a different table from the default one, which has a row for each system.
const VIEWS: [&str; 5] = ["published", "paper", "runs", "draws", "sweep"];

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("metrics").args(["metric", "subtypes", "split"]).multiple(true).conflicts_with_all(["paper", "runs", "draws", "sweep"]))]
#[command(mut_arg("caption", |caption| caption.conflicts_with_all(["paper", "sweep"])))]
pub struct Table {
    /// The rows, in order: folders of CoNLL-U output, or names of stored or published systems [default: every stored system]
    #[arg(value_name = "SYSTEM", conflicts_with_all = VIEWS)]
    systems: Vec<PathBuf>,

    /// Mark with * the scores that differ significantly from this system's
    #[arg(long, value_name = "SYSTEM", conflicts_with_all = VIEWS)]
    against: Option<PathBuf>,

    /// Show the other rows as differences from this system's row, as in an ablation
    #[arg(long, value_name = "SYSTEM", conflicts_with_all = VIEWS, conflicts_with = "intervals")]
    delta: Option<PathBuf>,

    /// Show each score's 95% confidence interval
    #[arg(long, conflicts_with_all = VIEWS)]
    intervals: bool,

    /// Give each seed of a system its own row, instead of their mean
    #[arg(long, conflicts_with_all = ["paper", "runs", "draws", "sweep"])]
    each_seed: bool,

    /// Also list the systems for which there are only published scores
    #[arg(long, conflicts_with_all = ["paper", "runs", "draws", "sweep"])]
    all: bool,

    /// Print each reimplemented system's scores beside the published ones
    #[arg(long, group = "view")]
    published: bool,

    /// Print our scores in the layout of a paper's tables: `bacon` or `wu-nicolai`
    #[arg(long, group = "view", value_name = "NAME")]
    paper: Option<String>,

    /// Print each run's validation accuracy, epochs, device and time
    #[arg(long, group = "view")]
    runs: bool,

    /// Print how the scores of a system with random predictions, such as `bacon-released`, vary between repetitions
    #[arg(long, group = "view")]
    draws: bool,

    /// Print the results of a stored hyperparameter sweep
    #[arg(long, group = "view", value_name = "NAME")]
    sweep: Option<String>,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    pub scoring: MetricOptions,

    #[command(flatten)]
    pub splits: SplitOption,

    #[command(flatten)]
    caption: CaptionOptions,
}

impl Table {
    pub fn run(self, context: &Context) -> Result {
        self.caption.check(self.format)?;
        let tasks = context.tasks();
        let tables = match (self.view(tasks.len() > 1), tasks) {
            (view, [task]) => api::table(task, &view)?,
            (View::Systems(options), _) => vec![options.table_of_tasks(tasks)?],
            _ => return Err("this table is of one task; give --manifest once".into()),
        };
        context.print_tables(&self.caption.apply(tables)?, self.format)
    }

    fn view(&self, has_several_tasks: bool) -> View {
        let Self { intervals, each_seed, all, .. } = *self;
        // Scripts that read the plain command's CSV or JSON expect a row for each task and system.
        let has_baseline = self.against.is_some() || self.delta.is_some();
        let is_plain = self.systems.is_empty()
            && !(has_baseline || intervals || each_seed || has_several_tasks);
        let is_for_scripts = matches!(self.format, OutputFormat::Csv | OutputFormat::Json);
        match (&self.paper, &self.sweep) {
            (Some(name), _) => View::Paper(name.clone()),
            (_, Some(name)) => View::Sweep(name.clone()),
            _ if self.runs => View::Runs,
            _ if self.draws => View::Draws,
            _ if self.published || (is_plain && is_for_scripts) => {
                View::Published { each_seed, all }
            }
            _ => View::Systems(TableOptions {
                systems: self.systems.clone(),
                against: self.against.clone(),
                delta: self.delta.clone(),
                intervals,
                each_seed,
                all,
                titles_only: self.format == OutputFormat::Latex,
            }),
        }
    }
}
