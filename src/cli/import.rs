use std::path::PathBuf;

use crate::submission::{Declaration, Modality, Replace, import};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use super::metric_options::{BrokenTreesOption, ValidationOption};
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct Import {
    /// A folder or zip of CoNLL-U files, or one file; `-` is stdin
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The name to store it under
    #[arg(long)]
    name: String,

    /// The system's title in tables, for all its seeds
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    title: Option<String>,

    /// The random seed that this run was trained with. Tables average the seeds of one name. [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// What the system was trained on [default: as the file names or the system's other seeds say, or else open]
    #[arg(long, value_parser = super::choices::modality())]
    modality: Option<Modality>,

    /// Overwrite an earlier import of the same name and seed
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    pub scoring: BrokenTreesOption,

    #[command(flatten)]
    pub splits: ValidationOption,
}

impl Import {
    pub fn run(self, context: &Context) -> Result {
        let replace = if self.replace { Replace::EarlierImport } else { Replace::Never };
        let into = (&context.dataset()?, &context.store);
        let declaration = Declaration {
            name: &self.name,
            title: self.title.as_deref(),
            seed: self.seed,
            modality: self.modality,
        };
        let mut notes = Vec::new();
        let folder = import(&self.folder, declaration, replace, into, |note| notes.push(note));
        context.note_all(notes);
        let folder = folder?;
        let stored = context.store.get(&declaration.stored_name())?;
        context.note_all(stored.record.scorecard().gaps(&context.manifest));
        context.print(&format!("{}\n", folder.display()))
    }
}
