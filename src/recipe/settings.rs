use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::storage::Format;
use crate::submission::Modality;
use crate::vectors::SkipGram;

/// Every setting of a system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The version of the recipe's format.
    pub format: Format<1>,
    /// What the system may learn from.
    pub modality: Modality,
    /// The system whose published figures stand beside this one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduces: Option<String>,
    /// Seeds the initial weights, the order of batches and dropout.
    pub seed: u64,
    /// How the training set is used.
    pub data: DataSettings,
    /// The kind of system, and the settings that only it has.
    #[serde(flatten)]
    pub architecture: Architecture,
}

/// A kind of system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "architecture", rename_all = "lowercase", deny_unknown_fields)]
pub enum Architecture {
    /// [`Lookup`](crate::system::Lookup). The braces make serde refuse unknown keys.
    Lookup {},
    /// Bacon's BiLSTM tagger.
    Bacon(Box<Bacon>),
}

impl Architecture {
    /// Whether it trains and predicts in the worker.
    pub fn needs_libtorch(&self) -> bool {
        !matches!(self, Self::Lookup {})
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
#[serde(deny_unknown_fields)]
pub struct DataSettings {
    /// The share of each document's sentences that is used at all.
    pub share: Fraction,
    /// The share of those that is held out.
    pub validation: Fraction,
}

/// How the raw corpora are used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CorpusSettings {
    /// The share of each corpus's files that is used.
    pub share: Fraction,
}

/// How the training loop runs: Adam, with early stopping.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    /// Adam's rate.
    pub learning_rate: Fraction,
    /// Examples in a batch.
    pub batch_size: NonZeroUsize,
    /// The most epochs.
    pub max_epochs: NonZeroUsize,
    /// Training stops after this many epochs without a better model.
    pub patience: NonZeroUsize,
}

/// The settings of Bacon's tagger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bacon {
    /// The raw text that the vectors learn from.
    pub corpus: CorpusSettings,
    /// The fastText vectors; their width is the paper's d_w.
    pub word_vectors: SkipGram,
    /// The word2vec vectors; their width is the paper's d_g, and that of the grapheme LSTM.
    pub grapheme_vectors: SkipGram,
    /// The BiLSTM.
    pub network: BaconNetwork,
    /// The training loop.
    pub schedule: Schedule,
    /// What applies only after training. Recipes that differ only here share a network.
    pub prediction: BaconPrediction,
}

/// The sizes of Bacon's network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaconNetwork {
    /// Units in each direction: the paper's d_h.
    pub hidden: NonZeroUsize,
    /// Layers of the BiLSTM.
    pub layers: NonZeroUsize,
    /// Dropout between those layers.
    pub dropout: Fraction,
    /// Dropout on the grapheme LSTM's last state.
    pub grapheme_dropout: Fraction,
}

/// How a trained tagger labels the test texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaconPrediction {
    /// How many tags are stored for each word. With more than one, their probabilities are too.
    pub n_best: NonZeroUsize,
    /// The vector of a word outside the vocabulary.
    pub unseen: Unseen,
    /// How many times the untrained row is drawn.
    pub draws: NonZeroUsize,
}

/// The vector of a word outside the tagger's vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unseen {
    /// Its fastText vector.
    Fasttext,
    /// One random row for all such words, which training never touched.
    UntrainedRow,
}
