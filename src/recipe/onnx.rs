use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// An exported model, run as a system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OnnxSettings {
    /// Its file, relative to the recipe.
    pub model: PathBuf,
    /// The most hypotheses that are stored for a word.
    #[serde(default = "only_the_best")]
    pub n_best: NonZeroUsize,
}

fn only_the_best() -> NonZeroUsize {
    NonZeroUsize::MIN
}
