use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::{BeamSearch, Fraction, Schedule};

/// The settings of Wu & Nicolai's NMT baseline. Its lemma model and its tag model share them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nmt {
    /// The network.
    pub network: NmtNetwork,
    /// The training loop.
    pub schedule: Schedule,
    /// What applies only after training.
    pub prediction: BeamSearch,
}

/// The sizes of an encoder-decoder with attention.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NmtNetwork {
    /// The most pieces that forms and lemmas are cut into.
    pub pieces: NonZeroUsize,
    /// The width of a piece's embedding.
    pub embeddings: NonZeroUsize,
    /// Units in each layer.
    pub hidden: NonZeroUsize,
    /// Layers of the encoder, and of the decoder.
    pub layers: NonZeroUsize,
    /// Dropout between layers, and on the attention's output.
    pub dropout: Fraction,
}
