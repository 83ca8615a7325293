//! The network's input as plain arrays, and its output as hypotheses.

use std::iter;
use std::num::NonZeroUsize;

use serde::Serialize;

use super::Inventory;
use super::graphemes::{self, key};
use crate::architecture::network::{Rows, distinct};
use crate::corpus::{BlindText, Sentence};
use crate::runtime::Backend;
use crate::submission::{Hypothesis, Predictions};

/// Enough to keep each step of the LSTM a product of matrices.
const SENTENCES_PER_PREDICTION: usize = 32;

/// Gives the vector of a word outside the vocabulary, from its key.
pub type UnseenVector<'a> = &'a dyn Fn(&str) -> Vec<f32>;

/// A training sentence.
#[derive(Debug, Serialize)]
pub struct Example {
    keys: Vec<String>,
    tags: Vec<usize>,
}

/// Some sentences. Each distinct word, or *type*, is looked up and spelt once.
#[derive(Debug)]
pub struct Batch {
    /// The words in each sentence; never none.
    pub lengths: Vec<usize>,
    /// Each word's type.
    pub types: Vec<usize>,
    /// Each type's row in the word table; any row, for an unseen one.
    pub rows: Vec<usize>,
    /// The types outside the vocabulary, in order.
    pub unseen: Vec<usize>,
    /// Their vectors.
    pub unseen_vectors: Vec<f32>,
    /// Each type's rows in the grapheme table. A word that preprocessing emptied has a stand-in.
    pub spellings: Vec<Vec<[usize; 1]>>,
    /// For each type, 0 to cancel the state of such a stand-in, and else 1.
    pub is_spelt: Rows<f32>,
}

/// The right answers for a batch's words.
#[derive(Debug)]
pub struct Targets {
    /// The number of each word's tag.
    pub tags: Vec<usize>,
    /// Each word's weight in the loss. As in AllenNLP, all sentences weigh the same.
    pub weights: Vec<f32>,
}

impl Example {
    /// `inventory` must be of data with this sentence.
    pub fn new(sentence: &Sentence, inventory: &Inventory) -> Self {
        let number =
            |upos| inventory.tags.binary_search(&upos).expect("the inventory has its data's tags");
        let (keys, tags) =
            sentence.iter().map(|word| (key(&word.form), number(word.upos()))).unzip();
        Self { keys, tags }
    }
}

impl Batch {
    /// For sentences of keys.
    pub fn new(sentences: &[&[String]], inventory: &Inventory, unseen: UnseenVector) -> Self {
        let (keys, types) = distinct(sentences.iter().copied().flatten());
        let mut batch = Self {
            lengths: sentences.iter().map(|keys| keys.len()).collect(),
            types,
            rows: Vec::new(),
            unseen: Vec::new(),
            unseen_vectors: Vec::new(),
            spellings: Vec::new(),
            is_spelt: Rows::new(1),
        };
        for (number, key) in keys.into_iter().enumerate() {
            let row = inventory.vocabulary.binary_search(key).ok();
            batch.rows.push(row.unwrap_or(0));
            if row.is_none() {
                batch.unseen.push(number);
                batch.unseen_vectors.extend(unseen(key));
            }
            batch.spellings.push(graphemes::rows(key).map(|row| [row]).collect());
            batch.is_spelt.values.push(f32::from(!key.is_empty()));
        }
        batch
    }

    /// For training sentences.
    pub fn with_targets(
        examples: &[&Example],
        inventory: &Inventory,
        unseen: UnseenVector,
    ) -> (Self, Targets) {
        let sentences: Vec<_> = examples.iter().map(|example| &example.keys[..]).collect();
        let weights = sentences.iter().flat_map(|keys| {
            iter::repeat_n(1.0 / (keys.len() * examples.len()) as f32, keys.len())
        });
        let targets = Targets {
            tags: examples.iter().flat_map(|example| &example.tags).copied().collect(),
            weights: weights.collect(),
        };
        (Self::new(&sentences, inventory, unseen), targets)
    }
}

/// The `n_best` tags of each word of a text. `network` gives a batch's probabilities: `[words, tags]`.
pub fn label<E>(
    text: &BlindText,
    n_best: NonZeroUsize,
    backend: Backend,
    inventory: &Inventory,
    unseen: UnseenVector,
    mut network: impl FnMut(&Batch) -> Result<Vec<f64>, E>,
) -> Result<Predictions, E> {
    let keys_of = |forms: &Vec<String>| forms.iter().map(|form| key(form)).collect();
    let keys: Vec<Vec<_>> = text.sentences.iter().map(keys_of).collect();
    let hypotheses = |probabilities: &[f64]| {
        let mut ranked: Vec<_> = inventory.tags.iter().zip(probabilities).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(a.1));
        let best = ranked
            .into_iter()
            .take(n_best.get())
            .map(|(&upos, &probability)| Hypothesis::new(upos.into(), probability));
        best.collect()
    };
    // Sentences of like length keep every step of the LSTM full.
    let mut order: Vec<_> = (0..keys.len()).filter(|&index| !keys[index].is_empty()).collect();
    order.sort_by_key(|&index| keys[index].len());
    let mut labelled = vec![Vec::new(); keys.len()];
    for indices in order.chunks(SENTENCES_PER_PREDICTION * backend.breadth()) {
        let sentences: Vec<_> = indices.iter().map(|&index| &keys[index][..]).collect();
        let probabilities = network(&Batch::new(&sentences, inventory, unseen))?;
        let mut words = probabilities.chunks(inventory.tags.len()).map(hypotheses);
        for &index in indices {
            labelled[index].extend(words.by_ref().take(keys[index].len()));
        }
    }
    Ok(Predictions(labelled.into_iter().flatten().collect()))
}
