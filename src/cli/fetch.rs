use clap::Args;

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Fetch {
    /// Also fetch the raw corpora, which only vectors need
    #[arg(long)]
    raw: bool,

    /// Print the paths of the blind test files instead
    #[arg(long)]
    blind: bool,

    /// Print the paths of the training files instead, which are as published, without the errata
    #[arg(long, conflicts_with = "blind")]
    training: bool,
}

impl Fetch {
    pub fn run(self, context: &Context) -> Result {
        let (dataset, manifest) = (context.dataset()?, &context.manifest);
        let annotated = dataset.source(&manifest.annotated)?;
        if self.raw {
            dataset.fetch_raw()?;
        }
        let files: Vec<_> = if self.training {
            manifest.training.iter().map(|entry| &entry.file).collect()
        } else if self.blind {
            let files: Option<_> = manifest.texts().map(|text| text.blind.as_ref()).collect();
            files.ok_or("the manifest does not give each text a `blind` file")?
        } else {
            manifest.texts().map(|text| &text.gold).collect()
        };
        context.print(
            &files
                .iter()
                .map(|file| format!("{}\n", annotated.path(file).display()))
                .collect::<String>(),
        )
    }
}
