//! The network's input, as plain arrays.

use std::ops::Range;

use serde::Serialize;

use super::Description;
use super::edits::{Action, oracle};
use super::inventory::Query;
use crate::architecture::network::{Numbering, Rows, distinct, spans};
use crate::corpus::{LabelledWord, Sentence, Upos};

/// The number of the action that counts as the one before the first: `Copy`.
pub(super) const FIRST_ACTION: usize = 0;

/// A training word.
#[derive(Debug, Serialize)]
pub struct Example {
    query: Query,
    actions: Vec<usize>,
    tag: usize,
}

impl Example {
    /// The characters of its form.
    pub fn length(&self) -> usize {
        self.query.form.len()
    }
}

/// Some distinct words, for the encoder.
#[derive(Debug)]
pub struct Words {
    /// The rows that they use of the table of all symbols: characters, the unseen one, features.
    pub symbols: Vec<usize>,
    /// What the encoder reads of each word, as indices into `symbols`.
    pub sequences: Vec<Vec<[usize; 1]>>,
    /// How many of a word's first symbols need no state: the start mark, unless attention sees it.
    pub skipped: usize,
    /// Each word's rows among the encoder's states.
    pub spans: Vec<Range<usize>>,
    /// Each word's rows in the feature table.
    pub features: Rows<usize>,
}

/// The decoder's situation before each of some actions.
#[derive(Debug, Default)]
pub struct Moves {
    /// The index of the word.
    pub words: Vec<usize>,
    /// The encoder's state under the pointer.
    pub states: Vec<usize>,
    /// The number of the action before.
    pub previous: Vec<usize>,
    /// 1 if only what is valid at the form's end can follow, and else 0.
    pub at_end: Vec<usize>,
}

/// Training words, with the actions that they should get.
#[derive(Debug)]
pub struct Batch {
    /// The distinct words.
    pub words: Words,
    /// Each example's index among those.
    pub examples: Vec<usize>,
    /// The decoder's distinct inputs from the encoder, each as an example and a state. An example has
    /// one dropout mask, so a state that recurs in it is one input.
    pub states: Vec<(usize, usize)>,
    /// Likewise its distinct previous actions.
    pub previous: Vec<(usize, usize)>,
    /// For each example and action, its indices into those two.
    pub sequences: Vec<Vec<[usize; 2]>>,
    /// As in [`Moves`], for all examples' actions in a row.
    pub at_end: Vec<usize>,
    /// The numbers of those actions.
    pub actions: Vec<usize>,
    /// The number of each example's tag.
    pub tags: Vec<usize>,
}

impl Words {
    /// The state under the pointer of the word at an index.
    pub(super) fn pointed_at(&self, word: usize, pointer: usize) -> usize {
        self.spans[word].start + 1 - self.skipped + pointer
    }
}

impl Description {
    /// The words of a sentence of the model's data, each with the tags of `context` before it.
    pub fn examples(&self, sentence: &Sentence, context: &[Upos]) -> Vec<Example> {
        let example = |(position, word): (usize, &LabelledWord)| {
            let query = self.query(&word.form, &context[..position]);
            let tag = self.inventory.tag_number(word.upos());
            let mut actions = oracle(&query.form, &Vec::from_iter(word.lemma().chars()));
            actions.push(Action::End(if self.is_dual() { 0 } else { tag }));
            let actions = actions.into_iter().map(|action| self.inventory.action_number(action));
            Example { query, actions: actions.collect(), tag }
        };
        sentence.iter().enumerate().map(example).collect()
    }

    /// The batch of some examples.
    pub fn batch(&self, examples: &[&Example]) -> Batch {
        let (queries, indices) = distinct(examples.iter().map(|example| &example.query));
        let words = self.words(&queries);
        let mut states = Numbering::default();
        let mut previous = Numbering::default();
        let mut sequences = vec![Vec::new(); examples.len()];
        let mut at_end = Vec::new();
        for (index, example) in examples.iter().enumerate() {
            let mut pointer = 0;
            let mut last = FIRST_ACTION;
            for &action in &example.actions {
                let state = words.pointed_at(indices[index], pointer);
                sequences[index]
                    .push([states.number((index, state)), previous.number((index, last))]);
                at_end.push(usize::from(pointer == example.length()));
                pointer += usize::from(self.inventory.action(action).advances());
                last = action;
            }
        }
        Batch {
            words,
            examples: indices,
            states: states.items,
            previous: previous.items,
            sequences,
            at_end,
            actions: examples.iter().flat_map(|example| &example.actions).copied().collect(),
            tags: examples.iter().map(|example| example.tag).collect(),
        }
    }

    pub(super) fn words(&self, queries: &[&Query]) -> Words {
        let inventory = &self.inventory;
        // Attention sees every symbol. The pointer alone rests only on the form and its end mark, and
        // then neither direction need read past those.
        let skipped = usize::from(!self.is_dual());
        let mut symbols = Numbering::default();
        let mut sequences = Vec::new();
        let mut lengths = Vec::new();
        for query in queries {
            let features = inventory.features(query).filter(|_| self.encodes_features());
            let features = features.map(|row| inventory.character_rows() + 1 + row);
            let rows = inventory.spell(&query.form).chain(features);
            let read: Vec<_> = rows.map(|row| [symbols.number(row)]).collect();
            let end = if self.is_dual() { read.len() } else { query.form.len() + 2 };
            lengths.push(end - skipped);
            sequences.push(read);
        }
        let features = queries.iter().flat_map(|query| inventory.features(query)).collect();
        Words {
            symbols: symbols.items,
            spans: spans(lengths),
            sequences,
            skipped,
            features: Rows { width: self.features_per_word(), values: features },
        }
    }
}
