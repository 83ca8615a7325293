use std::path::PathBuf;

use crate::api::{self, Input};
use crate::report::OutputFormat;
use crate::storage::is_stdin;
use clap::Args;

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
    system: Option<PathBuf>,

    /// With two files, print counts and not percentages
    #[arg(short, long, requires = "system")]
    counts: bool,

    /// How to write the table [default: table; with two files, the organisers' layout]
    #[arg(long, value_parser = choices::format())]
    format: Option<OutputFormat>,
}

impl Score {
    /// Whether the argument may be the name of a stored system.
    pub fn uses_store(&self) -> bool {
        self.system.is_none() && !is_stdin(&self.first)
    }

    pub fn run(self, context: &Context) -> Result {
        let first = Input::Path(self.first);
        let table = if let Some(system) = self.system {
            let scores = api::score_against(context, &first, &Input::Path(system))?;
            match (self.format, self.counts) {
                (None, false) => return context.print(&scores.evaluation.official_scores()),
                (None, true) => return context.print(&scores.evaluation.official_counts()),
                (Some(_), false) => scores.table,
                (Some(_), true) => scores.counts,
            }
        } else {
            api::score(context, &first)?.table
        };
        context.print_tables(&[table], self.format.unwrap_or_default())
    }
}
