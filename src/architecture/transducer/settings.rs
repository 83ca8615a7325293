use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::architecture::network::Schedule;
use crate::architecture::network::beam::BeamSearch;
use crate::dataset::Fraction;

/// The settings of Wu & Nicolai's transducer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transducer {
    /// The network.
    pub network: TransducerNetwork,
    /// The training loop.
    pub schedule: Schedule,
    /// What applies only after training.
    pub prediction: BeamSearch,
}

/// The shape of a transducer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TransducerNetwork {
    /// Which decoder gives the tag.
    pub decoders: Decoders,
    /// What it knows of the two words before.
    pub context: Context,
    /// Where the features, `LEMMA` and the context tags, come in.
    pub features_enter: FeatureSite,
    /// The width of a character's embedding.
    pub characters: NonZeroUsize,
    /// The width of an action's embedding.
    pub actions: NonZeroUsize,
    /// The width of a feature's embedding.
    pub features: NonZeroUsize,
    /// Units in each decoder, and in each direction of the encoder.
    pub hidden: NonZeroUsize,
    /// Dropout on the decoders' input, with one mask for each word.
    pub dropout: Fraction,
}

/// Which decoder gives the tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decoders {
    /// The lemma's decoder, with its last action.
    Single,
    /// A second decoder, with global attention.
    Dual,
}

/// The tags of the two previous words in training. In prediction they are always the model's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Context {
    /// No tags, in prediction either.
    None,
    /// The gold tags: teacher forcing.
    Gold,
    /// From the second epoch on, the tags that the model gives: student forcing.
    Predicted,
}

/// Where a transducer's features come in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeatureSite {
    /// The encoder reads them after the word, as Wu & Nicolai describe.
    Encoder,
    /// The decoder gets them at each step, as in Makarov & Clematide's system.
    Decoder,
}
