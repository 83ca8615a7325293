use std::path::PathBuf;

use crate::analysis::Run;
use crate::report;
use clap::Args;

use super::context::System;
use super::selection::Choice;
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Cite {
    /// The systems of a table, as `table` takes them [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,
}

impl Cite {
    pub fn run(self, context: &Context) -> Result {
        let mut choices = match &self.systems[..] {
            [] => Choice::stored(context)?,
            named => named.iter().map(|name| Choice::find(context, name)).collect::<Result<_>>()?,
        };
        // Files tell nothing of where they came from, so they are not read.
        choices.retain(|choice| !matches!(choice.systems(), [System::Files(_)]));
        let stored = |system| match system {
            System::Stored(submission) => Ok(Run::Stored(submission)),
            System::Files(path) => Err(format!("{} is no stored run", path.display()).into()),
        };
        let lines = choices.into_iter().map(|choice| choice.line(&context.manifest, stored));
        context.print(&report::citations(&context.manifest, &lines.collect::<Result<Vec<_>>>()?))
    }
}
