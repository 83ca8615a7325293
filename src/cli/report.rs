use std::fs;
use std::path::PathBuf;

use clap::Args;
use evalatin::analysis::claims::Evidence;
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
        let (test, systems) = context.outputs(&dataset, &self.systems)?;
        // The papers' claims are judged on all stored runs, whichever systems are shown.
        let stored =
            (!self.systems.is_empty()).then(|| context.stored_outputs(&test)).transpose()?;
        let evidence = Evidence::gather(&test, stored.as_ref().unwrap_or(&systems))?;
        let page = page(&test, &systems, &evidence.with_sweeps(&context.store))?;
        Ok(fs::write(&self.out, page).at(&self.out)?)
    }
}
