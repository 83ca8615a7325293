use serde::{Deserialize, Serialize};

use super::inventory::{Inventory, Query};
use super::{Context, Decoders, FeatureSite, TransducerNetwork};
use crate::corpus::{TrainingData, Upos};
use crate::storage::Format;

/// What a trained network is built from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    format: Format<1>,
    /// Its shape.
    pub network: TransducerNetwork,
    /// Its characters, actions and tags.
    pub inventory: Inventory,
}

impl Description {
    /// That of a network for some data.
    pub fn new(network: &TransducerNetwork, data: &TrainingData) -> Self {
        let inventory = Inventory::of(data, network.decoders);
        Self { format: Format, network: network.clone(), inventory }
    }

    /// Whether a second decoder gives the tag.
    pub fn is_dual(&self) -> bool {
        self.network.decoders == Decoders::Dual
    }

    /// Whether the encoder reads the features, and not the decoder.
    pub fn encodes_features(&self) -> bool {
        self.network.features_enter == FeatureSite::Encoder
    }

    /// How many features a word has: `LEMMA`, and with context two tags.
    pub fn features_per_word(&self) -> usize {
        if self.network.context == Context::None { 1 } else { 3 }
    }

    /// `before` holds the tags of the sentence's earlier words.
    pub(super) fn query(&self, form: &str, before: &[Upos]) -> Query {
        let history =
            [2, 1].map(|distance| before.len().checked_sub(distance).map(|index| before[index]));
        let has_context = self.network.context != Context::None;
        Query { form: form.chars().collect(), history: has_context.then_some(history) }
    }
}
