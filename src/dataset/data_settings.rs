//! A recipe's `[data]` table.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::corpus::{Sentence, TrainingData};

/// How the training set is used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DataSettings {
    /// The share of each document's sentences that is used at all.
    pub share: Fraction,
    /// The share of those that is held out.
    pub validation: Fraction,
    /// Which such share that is, from 1.
    pub fold: NonZeroUsize,
    /// More annotated CoNLL-U to train on: files or folders, relative to the recipe.
    pub extra: Vec<PathBuf>,
    /// Annotated sources of the manifest to train on, each with conventions of its own.
    pub corpora: Vec<String>,
    /// A file whose name holds one of these is not trained on, but scored with the others that do.
    pub withheld: Vec<String>,
    /// Other tasks, as `--manifest` names them, whose test texts are kept out too.
    pub kept_from: Vec<String>,
}

impl DataSettings {
    /// Divides the task's training documents.
    pub fn divide(&self, documents: Vec<Vec<Sentence>>) -> TrainingData {
        let (train, validation) = self.division(documents);
        TrainingData { train, validation, ..TrainingData::default() }
    }

    /// The training part and the validation part, for anything that stands for the sentences.
    pub(super) fn division<T>(&self, documents: Vec<Vec<T>>) -> (Vec<T>, Vec<T>) {
        let fold = self.fold.get() - 1;
        TrainingData::division(documents, self.share.get(), self.validation.get(), fold)
    }

    /// Whether a model is trained on none of the sentences that the default settings hold out.
    pub(crate) fn holds_out_the_validation_split(&self) -> bool {
        let default = Self::default();
        self.share == default.share
            && self.fold == default.fold
            && self.validation.get() >= default.validation.get()
    }
}

impl Default for DataSettings {
    fn default() -> Self {
        Self {
            share: Fraction::WHOLE,
            validation: Fraction(0.1),
            fold: NonZeroUsize::MIN,
            extra: Vec::new(),
            corpora: Vec::new(),
            withheld: Vec::new(),
            kept_from: Vec::new(),
        }
    }
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Fraction(f64);

impl Fraction {
    /// All of something.
    pub const WHOLE: Self = Self(1.0);

    /// The number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Fraction {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        (0.0..=1.0)
            .contains(&value)
            .then_some(Self(value))
            .ok_or(format!("{value} is not between 0 and 1"))
    }
}
