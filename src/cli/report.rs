use std::fs;
use std::path::PathBuf;

use clap::Args;
use evalatin::report::page;
use evalatin::storage::At;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Report {
    /// Stored systems' names or folders of CoNLL-U [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// The HTML file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Report {
    pub fn run(self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let named = (!self.systems.is_empty())
            .then(|| context.outputs(&dataset, &self.systems))
            .transpose()?;
        let (test, stored) = context.outputs(&dataset, &[])?;
        let systems = named.as_ref().map_or(&stored, |(_, systems)| systems);
        Ok(fs::write(&self.out, page(&test, systems, &stored)?).at(&self.out)?)
    }
}
