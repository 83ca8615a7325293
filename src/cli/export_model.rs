use std::fs;
use std::path::PathBuf;

use clap::Args;
use evalatin::onnx::{ModelFile, Numbers};
use evalatin::storage::write_atomically;

use super::training_options::TrainingOptions;
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct ExportModel {
    /// A built-in recipe's name, or the path of a .toml file. It is trained if the cache lacks it.
    recipe: String,

    /// The .onnx file to write. It may replace another model, and nothing else.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The numbers in which the file holds the weights
    #[arg(long, value_enum, default_value_t)]
    weights: Numbers,

    /// The licence that the model should state
    #[arg(long)]
    licence: Option<String>,

    #[command(flatten)]
    options: TrainingOptions,
}

impl ExportModel {
    pub fn run(self, context: &Context) -> Result {
        let out = &self.out;
        if out.exists() && ModelFile::open(out).is_err() {
            return Err(format!(
                "{} exists and is no model; remove it, or choose another name",
                out.display()
            )
            .into());
        }
        let recipe = self.options.apply_to(&[self.options.find(&self.recipe)?])?.remove(0);
        let bytes =
            self.options.runner(&context.dataset()?).export(&recipe, self.licence, self.weights)?;
        write_atomically(out, |partial| fs::write(partial, &bytes))?;
        context.note(format!("wrote {} ({:.1} MB)", out.display(), bytes.len() as f64 / 1e6));
        Ok(())
    }
}
