use std::path::PathBuf;

use crate::api::{self, Input};
use crate::report::OutputFormat;
use crate::score::OfficialLayout;
use crate::storage::is_stdin;
use clap::Args;

use super::metric_options::{MetricOptions, SplitOption};
use super::{Context, Result, choices};

#[derive(Debug, Args)]
#[command(
    override_usage = "evalatin score [OPTIONS] <SUBMISSION>\n       evalatin score [OPTIONS] <GOLD> <SYSTEM>"
)]
pub struct Score {
    /// A stored system's name, or a folder, zip or file of CoNLL-U; or, before SYSTEM, the gold file. `-` is stdin.
    #[arg(value_name = "SUBMISSION|GOLD")]
    first: PathBuf,

    /// A system's CoNLL-U file, to score against GOLD as the organisers' scorer does
    #[arg(conflicts_with = "split")]
    system: Option<PathBuf>,

    /// With two files, print counts and not percentages
    #[arg(short, long, requires = "system")]
    counts: bool,

    /// With two files, print every row that the organisers' scorer has
    #[arg(short, long, requires = "system")]
    verbose: bool,

    /// How to write the table [default: table; with two files, the organisers' layout]
    #[arg(long, value_parser = choices::format())]
    format: Option<OutputFormat>,

    #[command(flatten)]
    pub scoring: MetricOptions,

    #[command(flatten)]
    pub splits: SplitOption,
}

impl Score {
    /// Whether the argument may be the name of a stored system.
    pub fn uses_store(&self) -> bool {
        self.system.is_none() && !is_stdin(&self.first)
    }

    pub fn run(self, context: &Context) -> Result {
        let first = Input::Path(self.first);
        let Some(system) = self.system else {
            let table = api::score(context, &first)?.table;
            return context.print_tables(&[table], self.format.unwrap_or_default());
        };
        let choice = self.scoring.choice();
        let layout = OfficialLayout {
            verbose: self.verbose,
            counts: self.counts,
            subtypes: choice.subtypes,
        };
        let has_official_rows = self.counts || self.format.is_none();
        if has_official_rows && !choice.metrics.is_empty() {
            return Err("the organisers' layout has fixed rows; leave out --metric, or give `--format table` without --counts".into());
        }
        if self.verbose && !has_official_rows {
            return Err(
                "--verbose is for the organisers' layout; leave out --format, or add --counts"
                    .into(),
            );
        }
        let scores = api::score_against(context, &first, &Input::Path(system))?;
        match self.format {
            None => context.print(&scores.evaluation.official(layout)),
            Some(format) if self.counts => context.print_tables(&[scores.counts(layout)], format),
            Some(format) => context.print_tables(&[scores.table], format),
        }
    }
}
