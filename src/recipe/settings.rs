use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Bacon, EnsembleSettings, Joint, Nmt, OnnxSettings, Precision, Transducer, Unseen};
use crate::dataset::DataSettings;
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
