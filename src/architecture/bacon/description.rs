use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::BaconNetwork;
use super::graphemes::key;
use crate::corpus::{TrainingData, Upos};
use crate::storage::Format;

/// What a trained network is built from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    /// The version of a model's format.
    pub format: Format<1>,
    /// Its sizes.
    pub network: BaconNetwork,
    /// The paper's d_w.
    pub word_width: usize,
    /// The paper's d_g.
    pub grapheme_width: usize,
    /// The mean and the standard deviation of the word table's values before training.
    pub word_spread: (f64, f64),
    /// Its words and tags.
    #[serde(flatten)]
    pub inventory: Inventory,
}

/// What the network has numbers for. Each list is sorted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inventory {
    /// The tags.
    pub tags: Vec<Upos>,
    /// The key of each row of the word table.
    pub vocabulary: Vec<String>,
}

impl Inventory {
    /// As in his code, the vocabulary takes in the validation sentences' words. Training never
    /// reaches their rows, which thus keep their fastText vectors.
    pub fn of(data: &TrainingData) -> Self {
        let words = || data.train.iter().chain(&data.validation).flatten();
        Self {
            tags: Vec::from_iter(BTreeSet::from_iter(words().map(|word| word.upos()))),
            vocabulary: Vec::from_iter(BTreeSet::from_iter(words().map(|word| key(&word.form)))),
        }
    }
}
