use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// An exported model, run as a system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OnnxSettings {
    /// Its file, relative to the recipe. Without one, the model that is built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<PathBuf>,
    /// The most hypotheses that are stored for a word.
    #[serde(default = "only_the_best")]
    pub n_best: NonZeroUsize,
}

fn only_the_best() -> NonZeroUsize {
    NonZeroUsize::MIN
}
