use std::path::PathBuf;

use crate::api;
use crate::report::{self, OutputFormat};
use crate::score::Severity;
use crate::storage::input_name;
use clap::Args;

use super::metric_options::{BrokenTreesOption, ValidationOption};
use super::{Context, Result, choices};

#[derive(Debug, Args)]
pub struct Validate {
    /// A folder or zip of CoNLL-U files, or one file; `-` is stdin
    submission: PathBuf,

    /// The output format
    #[arg(long, value_parser = choices::format(), default_value = "table")]
    format: OutputFormat,

    #[command(flatten)]
    pub scoring: BrokenTreesOption,

    #[command(flatten)]
    pub splits: ValidationOption,
}

impl Validate {
    pub fn run(self, context: &Context) -> Result {
        let problems = api::validate(context, &self.submission)?;
        context.print_findings(report::problems(&problems), self.format)?;
        let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
        let path = input_name(&self.submission);
        let warnings = problems.len() - errors;
        if errors > 0 {
            return Err(
                format!("{path} is not valid (errors: {errors}, warnings: {warnings})").into()
            );
        }
        context.progress.say(format!("{path} is valid (warnings: {warnings})"));
        Ok(())
    }
}
