use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::architecture::network::Schedule;
use crate::dataset::Fraction;
use crate::vectors::SkipGram;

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
    /// The mean of the vocabulary's vectors, as training left them.
    Mean,
}

/// How the raw corpora are used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CorpusSettings {
    /// The share of each corpus's files that is used.
    pub share: Fraction,
}
