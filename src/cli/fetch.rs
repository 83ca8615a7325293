use clap::Args;

use super::metric_options::SplitOption;
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Fetch {
    /// Also download the unannotated corpora, which are needed only to train word vectors
    #[arg(long)]
    raw: bool,

    /// Print the paths of the unlabelled test files instead, which are the input for your tagger
    #[arg(long)]
    blind: bool,

    /// Print the paths of the training files instead. They are as published, without our repairs to malformed lines. With `--split validation` they are repaired, and lack the validation sentences.
    #[arg(long, conflicts_with = "blind")]
    training: bool,

    #[command(flatten)]
    pub splits: SplitOption,
}

impl Fetch {
    pub fn run(self, context: &Context) -> Result {
        let dataset = context.dataset()?;
        let manifest = &context.manifest;
        if self.training && !self.splits.split.is_empty() && !manifest.is_validation() {
            return Err("all splits of the test set have the same training files; leave out --split, or give `--split validation`".into());
        }
        if self.raw {
            dataset.fetch_raw()?;
        }
        let texts = manifest.shown_texts();
        let paths: std::result::Result<Vec<_>, _> = if self.training {
            dataset.training_paths()
        } else if self.blind {
            texts.map(|text| dataset.blind_path(text)).collect()
        } else {
            texts.map(|text| dataset.gold_path(text)).collect()
        };
        context.print(&String::from_iter(paths?.iter().map(|path| format!("{}\n", path.display()))))
    }
}
