use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Fetch {
    /// Also download the unannotated corpora, which are needed only to train word vectors
    #[arg(long)]
    raw: bool,

    /// Print the paths of the unlabelled test files instead, which are the input for your tagger
    #[arg(long)]
    blind: bool,

    /// Print the paths of the training files instead. They are as published, without our repairs to malformed lines.
    #[arg(long, conflicts_with = "blind")]
    training: bool,
}

impl Fetch {
    pub fn run(self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let manifest = &context.manifest;
        if self.raw {
            dataset.fetch_raw()?;
        }
        let paths: Vec<_> = if self.training {
            manifest.training.iter().map(|entry| dataset.annotated_path(&entry.file)).collect()
        } else if self.blind {
            manifest.texts().map(|text| dataset.blind_path(text)).collect()
        } else {
            manifest.texts().map(|text| dataset.annotated_path(text.gold_file()?)).collect()
        };
        let lines = paths.into_iter().map(|path| Ok(format!("{}\n", path?.display())));
        context.print(&lines.collect::<Result<String>>()?)
    }
}
