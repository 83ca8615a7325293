use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Fetch {
    /// Also fetch the raw corpora, which only vectors need
    #[arg(long)]
    raw: bool,
}

impl Fetch {
    /// Prints the path of each gold file, for use with `evalatin score GOLD SYSTEM`.
    pub fn run(self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let annotated = dataset.source(&context.manifest.annotated)?;
        if self.raw {
            dataset.fetch_raw()?;
        }
        let paths = context
            .manifest
            .texts()
            .map(|text| format!("{}\n", annotated.path(&text.gold).display()));
        context.print(&paths.collect::<String>())
    }
}
