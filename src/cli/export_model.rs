use std::path::{Path, PathBuf};

use crate::onnx::{ModelFile, Numbers};
use crate::recipe::{Architecture, Recipe};
use crate::storage::{Destination, Digest};
use clap::Args;

use super::training_options::TrainingOptions;
use super::{Context, Result};

#[derive(Debug, Args)]
pub struct ExportModel {
    /// A built-in system, such as `joint-closed`, or the path of a .toml recipe. It is trained unless its model is in the cache.
    recipe: String,

    /// The .onnx file to write. An existing file is overwritten only if it is a model of the same recipe, settings and training set.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Overwrite the file if it is any model
    #[arg(long)]
    replace: bool,

    /// The precision of the weights in the file [default: fp32]
    #[arg(long, value_parser = super::choices::numbers())]
    weights: Option<Numbers>,

    /// The licence to record in the file
    #[arg(long)]
    licence: Option<String>,

    #[command(flatten)]
    options: TrainingOptions,
}

impl ExportModel {
    pub fn run(self, context: &Context) -> Result {
        let recipe = self.options.apply_to(&[self.options.find(&self.recipe)?])?.remove(0);
        if is_built_in(&recipe) && (self.weights.is_some() || self.licence.is_some()) {
            return Err("the built-in model is written as it is; leave out --weights and --licence, or export `joint-small`".into());
        }
        let training = context.manifest.training_digest()?;
        let out = &self.out;
        let is_replaceable = |path: &Path| {
            ModelFile::open(path).is_ok_and(|old| self.replace || is_of(&old, &recipe, &training))
        };
        let kind = if out.is_file() && ModelFile::open(out).is_ok() {
            "a model of this recipe, settings and training set (--replace replaces any model)"
        } else {
            "a model"
        };
        let destination = Destination::claim(out, kind, is_replaceable)?;
        let dataset = context.dataset()?;
        let weights = self.weights.unwrap_or(Numbers::Fp32);
        let bytes = self.options.runner(&dataset).export(&recipe, self.licence, weights)?;
        destination.write(&bytes)?;
        context.note(format!("wrote {} ({:.1} MB)", out.display(), bytes.len() as f64 / 1e6));
        Ok(())
    }
}

fn is_built_in(recipe: &Recipe) -> bool {
    matches!(&recipe.settings.architecture, Architecture::Onnx(it) if it.onnx.model.is_none())
}

/// Whether a model is what a recipe gives on the training set with this digest.
fn is_of(model: &ModelFile, recipe: &Recipe, training: &Digest) -> bool {
    if is_built_in(recipe) {
        return ModelFile::shipped().is_ok_and(|shipped| shipped.digest == model.digest);
    }
    let provenance = &model.card.provenance;
    provenance.recipe == recipe.name
        && provenance.settings == recipe.settings.to_json()
        && provenance.data.get("training") == Some(training)
}
