use std::path::PathBuf;

use crate::api::{self, TableOptions, View};
use crate::report::OutputFormat;
use clap::{ArgGroup, Args};

use super::metric_options::MetricOptions;
use super::{Context, Result, choices};

/// The flags that choose a different table from the default one, which has a row for each system.
const VIEWS: [&str; 5] = ["published", "paper", "runs", "draws", "sweep"];

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("metrics").args(["metric", "subtypes"]).multiple(true).conflicts_with_all(["paper", "runs", "draws", "sweep"]))]
pub struct Table {
    /// The rows, in order: folders of CoNLL-U output, or names of stored or published systems [default: every stored system]
    #[arg(value_name = "SYSTEM", conflicts_with_all = VIEWS)]
    systems: Vec<PathBuf>,

    /// Mark with * the scores that differ significantly from this system's
    #[arg(long, value_name = "SYSTEM", conflicts_with_all = VIEWS)]
    against: Option<PathBuf>,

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

    /// The table's title, from which its LaTeX label is also made
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["paper", "sweep"])]
    caption: Option<String>,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    pub scoring: MetricOptions,
}

impl Table {
    pub fn run(self, context: &Context) -> Result {
        if self.caption.is_some() && self.format == OutputFormat::Csv {
            return Err("CSV has no title; leave out --caption, or choose another --format".into());
        }
        let mut tables = api::table(context, &self.view())?;
        if let Some(caption) = self.caption {
            tables[0].title = caption;
        }
        context.print_tables(&tables, self.format)
    }

    fn view(&self) -> View {
        let Self { intervals, each_seed, all, .. } = *self;
        // Scripts that read the plain command's CSV or JSON expect a row for each task and system.
        let is_plain =
            self.systems.is_empty() && self.against.is_none() && !intervals && !each_seed;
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
                intervals,
                each_seed,
                all,
                titles_only: self.format == OutputFormat::Latex,
            }),
        }
    }
}
