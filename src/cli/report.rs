use std::path::PathBuf;

use clap::Args;
use evalatin::analysis::claims::{Claims, Evidence};
use evalatin::analysis::{Test, TestSet};
use evalatin::report::Page;
use evalatin::storage::Destination;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Report {
    /// Stored systems' names or folders of CoNLL-U [default: every stored system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// The HTML file to write; only an earlier report is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Report {
    pub fn run(self, context: &Context) -> Result {
        let destination = Destination::claim(&self.out, "an earlier report", Page::is_in)?;
        let systems = context.systems(&self.systems)?;
        Test::default().check_size(systems.len())?;
        let claims = Claims::of(&context.manifest)?;
        let dataset = context.dataset()?;
        let test = TestSet::load(&dataset)?;
        // The papers' claims are judged on all stored runs, whichever systems are shown.
        let assessment = claims.assess(&Evidence::gather(&test, &context.store)?)?;
        let mut page = Page::new(&test);
        for system in systems {
            page.add(&context.output(system, &test)?);
        }
        Ok(destination.write(page.finish(&assessment)?)?)
    }
}
