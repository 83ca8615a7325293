use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Bacon, EnsembleSettings, Joint, Nmt, OnnxSettings, Precision, Transducer, Unseen};
use crate::corpus::{Sentence, TrainingData};
use crate::storage::Format;
use crate::submission::Modality;
use crate::system::CommandSettings;
use crate::vectors::SkipGram;

/// Vectors are trained in the harness's own process, which a failed allocation would abort.
const MAX_WIDTH: usize = 4096;

/// Every setting of a system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The version of the recipe's format.
    pub format: Format<1>,
    /// The system whose published figures stand beside this one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduces: Option<String>,
    /// Seeds the initial weights, the order of batches and dropout.
    #[serde(default = "first_seed")]
    pub seed: u64,
    /// How the training set is used.
    #[serde(default)]
    pub data: DataSettings,
    /// The kind of system, and the settings that only it has.
    #[serde(flatten)]
    pub architecture: Architecture,
}

fn first_seed() -> u64 {
    1
}

impl Settings {
    /// The form in which steps and records are compared. It leaves out some keys at their defaults,
    /// since stored steps and records may lack them.
    pub fn to_json(&self) -> Value {
        let mut settings = json!(self);
        if let Some(Value::Object(schedule)) = settings.get_mut("schedule")
            && schedule["precision"] == json!(Precision::Auto)
        {
            schedule.shift_remove("precision");
        }
        if let Some(data) = settings["data"].as_object_mut() {
            let defaults = json!(DataSettings::default());
            data.retain(|key, value| {
                !matches!(&**key, "fold" | "corpora" | "withheld") || defaults[key] != *value
            });
        }
        settings
    }

    /// What is wrong with settings that are each valid, if anything.
    pub(super) fn fault(&self) -> Option<String> {
        let too_wide =
            |vectors: &[&SkipGram]| vectors.iter().any(|set| set.width.get() > MAX_WIDTH);
        let width = || format!("the `width` of vectors is at most {MAX_WIDTH}");
        Some(match &self.architecture {
            // The margin is for the rounding of a share such as a third.
            _ if self.data.fold.get() as f64 * self.data.validation.get() > 1.0 + 1e-6 => {
                "`data.fold` times `data.validation` is over 1".into()
            }
            Architecture::Bacon(bacon)
                if bacon.prediction.draws.get() > 1
                    && bacon.prediction.unseen != Unseen::UntrainedRow =>
            {
                "several draws need `unseen = \"untrained-row\"`; nothing else is random".into()
            }
            Architecture::Bacon(bacon)
                if too_wide(&[&bacon.word_vectors, &bacon.grapheme_vectors]) =>
            {
                width()
            }
            Architecture::Joint(joint) if too_wide(&[&joint.vectors]) => width(),
            Architecture::Ensemble { ensemble } if ensemble.members.is_empty() => {
                "`ensemble.members` names no system".into()
            }
            _ => return None,
        })
    }

    /// Follows from what the system is trained on. Only of an outside command must it be declared.
    /// That of an ensemble or of an exported model shows only when it runs.
    pub fn modality(&self) -> Modality {
        match &self.architecture {
            Architecture::Command { command } => command.modality,
            Architecture::Onnx { .. } => Modality::Open,
            Architecture::Joint(joint) if joint.lexicon.lemma_list.is_some() => Modality::Open,
            _ if self.data.extra.is_empty() && self.data.corpora.is_empty() => Modality::Closed,
            _ => Modality::Open,
        }
    }
}

/// A kind of system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "architecture", rename_all = "lowercase", deny_unknown_fields)]
pub enum Architecture {
    /// [`Lookup`](crate::system::Lookup). The braces make serde refuse unknown keys.
    Lookup {},
    /// Bacon's BiLSTM tagger.
    Bacon(Box<Bacon>),
    /// Wu & Nicolai's edit transducer.
    Transducer(Box<Transducer>),
    /// Wu & Nicolai's NMT baseline.
    Nmt(Box<Nmt>),
    /// Our own joint tagger and lemmatiser.
    Joint(Box<Joint>),
    /// A file from `evalatin export-model`.
    Onnx {
        /// Which that is.
        onnx: OnnxSettings,
    },
    /// A combination of other systems' predictions.
    Ensemble {
        /// Which those are.
        ensemble: EnsembleSettings,
    },
    /// A program of the user's.
    Command {
        /// How it is run.
        command: CommandSettings,
    },
}

impl Architecture {
    /// Whether it trains and predicts in the worker.
    pub fn needs_libtorch(&self) -> bool {
        matches!(self, Self::Bacon(_) | Self::Transducer(_) | Self::Nmt(_) | Self::Joint(_))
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
}

impl DataSettings {
    /// Divides the task's training documents.
    pub fn divide(&self, documents: Vec<Vec<Sentence>>) -> TrainingData {
        TrainingData::divide(
            documents,
            self.share.get(),
            self.validation.get(),
            self.fold.get() - 1,
        )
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
        }
    }
}
