use std::path::PathBuf;

use crate::analysis::claims::{Claims, Evidence};
use crate::analysis::{Test, TestSet};
use crate::report::Page;
use crate::storage::Destination;
use clap::Args;

use super::selection::{Choice, has_namesake};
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
            let path = system.path().map(|path| path.display().to_string());
            let mut output = context.output(system, &test)?;
            if let Some(path) = path.filter(|_| has_namesake(&self.systems, &output.name)) {
                output.name = path;
            }
            page.add(&output);
        }
        if self.systems.is_empty() {
            for choice in Choice::only_published(context)? {
                if let Choice::Published(_, published) = choice {
                    page.add_published(published);
                }
            }
        }
        Ok(destination.write(page.finish(&assessment)?)?)
    }
}
