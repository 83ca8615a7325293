use std::path::PathBuf;

use clap::Args;
use evalatin::submission::{Modality, Replace, import};

use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Import {
    /// A folder or zip of CoNLL-U files, or one file; `-` is stdin
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The name to store it under
    #[arg(long)]
    name: String,

    /// What the system was trained on
    #[arg(long, value_parser = super::choices::modality(), default_value = "open")]
    modality: Modality,

    /// Replace an earlier import of that name
    #[arg(long)]
    replace: bool,
}

impl Import {
    pub fn run(self, context: &Context) -> Result {
        let replace = if self.replace { Replace::EarlierImport } else { Replace::Never };
        let into = (&context.dataset()?, &context.store);
        let folder = import(&self.folder, &self.name, self.modality, replace, into, |note| {
            context.note(note)
        })?;
        let gaps = context.store.get(&self.name)?.record.scorecard().gaps(&context.manifest);
        gaps.iter().for_each(|gap| context.note(gap));
        context.print(&format!("{}\n", folder.display()))
    }
}
