use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::analysis::claims::{Claims, Evidence};
use crate::analysis::{Test, TestSet};
use crate::api::selection::{Choice, System, read_systems, seed_pools};
use crate::report::{Page, RunSummary};
use crate::storage::Destination;
use clap::Args;

use super::metric_options::MetricOptions;
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Report {
    /// Folders of CoNLL-U output, or names of stored or published systems [default: every stored and published system]
    #[arg(value_name = "SYSTEM")]
    systems: Vec<PathBuf>,

    /// The HTML file to write. An existing file is overwritten only if it is an earlier report.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    #[command(flatten)]
    pub scoring: MetricOptions,
}

impl Report {
    pub fn run(self, context: &Context) -> Result {
        let destination = Destination::claim(&self.out, "an earlier report", Page::is_in)?;
        let choices = if self.systems.is_empty() {
            let stored = System::find_all(context, &[])?.into_iter().map(Choice::Runs);
            stored.chain(Choice::only_published(context)?).collect()
        } else {
            Choice::find_all(context, &self.systems, &self.systems)?
        };
        Test::default().check_size(choices.len())?;
        let claims = Claims::of(&context.manifest)?;
        let dataset = context.dataset()?;
        let test = TestSet::load(&dataset)?;
        let pools = seed_pools(context, choices.iter().map(|choice| choice.runs().len()))?;
        let mut page = Page::new(&test, pools);
        let mut systems = Vec::new();
        for choice in choices {
            match choice {
                Choice::Runs(system) => systems.push(system),
                Choice::Published(_, published) => page.add_published(published),
            }
        }
        let summarise = |run| RunSummary::of(&run, &test);
        let summaries = read_systems(systems, NonZeroUsize::MIN, (&test, context), summarise)?;
        // The papers' claims are judged on all stored runs, whichever systems are shown.
        let evidence = Evidence::gather(&test, &context.store)?;
        evidence.reuse(summaries.iter().flatten().map(|run| &run.tally));
        let assessment = claims.assess(&evidence)?;
        // It holds the labels of several runs, and the page needs that memory.
        drop(evidence);
        summaries.into_iter().for_each(|runs| page.add(runs));
        Ok(destination.write(page.finish(&assessment)?)?)
    }
}
