//! Numbers for the transducer's characters, features, actions and tags.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Decoders;
use super::edits::{Action, oracle};
use crate::corpus::{TrainingData, Upos};

/// The tags of the word before last and of the last word; none before the sentence starts.
pub(super) type History = [Option<Upos>; 2];

/// All that the network sees of a word.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Query {
    pub(super) form: Vec<char>,
    /// None in a model without context.
    pub(super) history: Option<History>,
}

/// `Copy` and `Step` are the first actions.
const MOVES: [Action; 2] = [Action::Copy, Action::Step];

/// What the network has numbers for. Each list is sorted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inventory {
    characters: Vec<char>,
    insertions: Vec<char>,
    /// The tags.
    pub tags: Vec<Upos>,
    /// How many kinds of [`Action::End`] there are.
    ends: usize,
}

impl Inventory {
    /// Characters come from the training part alone, so that validation meets unseen ones as a test does.
    pub(super) fn of(data: &TrainingData, decoders: Decoders) -> Self {
        let mut insertions = BTreeSet::new();
        let mut tags = BTreeSet::new();
        // The validation loss needs a number for each of its actions too.
        for word in data.train.iter().chain(&data.validation).flatten() {
            tags.insert(word.upos());
            let [form, lemma] =
                [&*word.form, word.lemma()].map(|text| text.chars().collect::<Vec<_>>());
            for action in oracle(&form, &lemma) {
                if let Action::Insert(character) = action {
                    insertions.insert(character);
                }
            }
        }
        let characters: BTreeSet<_> =
            data.train.iter().flatten().flat_map(|word| word.form.chars()).collect();
        let ends = if decoders == Decoders::Single { tags.len() } else { 1 };
        Self {
            characters: Vec::from_iter(characters),
            insertions: Vec::from_iter(insertions),
            tags: Vec::from_iter(tags),
            ends,
        }
    }

    /// The rows of the character table: the characters, then the start and the end of a word.
    pub fn character_rows(&self) -> usize {
        self.characters.len() + 2
    }

    /// A form between its two marks. An unseen character gets the row after the table's last.
    pub(super) fn spell(&self, form: &[char]) -> impl Iterator<Item = usize> {
        let row =
            |character| self.characters.binary_search(character).unwrap_or(self.character_rows());
        let start = self.characters.len();
        [start].into_iter().chain(form.iter().map(row)).chain([start + 1])
    }

    /// The rows of the feature table: `LEMMA`, then for each place in the history the tags and `<s>`.
    pub fn feature_rows(&self) -> usize {
        1 + 2 * (self.tags.len() + 1)
    }

    pub(super) fn features(&self, query: &Query) -> impl Iterator<Item = usize> {
        let row = |(place, tag): (usize, Option<Upos>)| {
            1 + place * (self.tags.len() + 1)
                + tag.map_or(self.tags.len(), |tag| self.tag_number(tag))
        };
        [0].into_iter().chain(query.history.into_iter().flatten().enumerate().map(row))
    }

    pub(super) fn tag_number(&self, tag: Upos) -> usize {
        self.tags.binary_search(&tag).expect("the model was built from data with this tag")
    }

    /// How many actions there are: the two moves, then the ends, then the insertions.
    pub fn action_count(&self) -> usize {
        MOVES.len() + self.ends + self.insertions.len()
    }

    /// The action with a number.
    pub fn action(&self, number: usize) -> Action {
        match number.checked_sub(MOVES.len()) {
            None => MOVES[number],
            Some(end) if end < self.ends => Action::End(end),
            Some(later) => Action::Insert(self.insertions[later - self.ends]),
        }
    }

    pub(super) fn action_number(&self, action: Action) -> usize {
        let number = (0..self.action_count()).find(|&number| self.action(number) == action);
        number.expect("the model was built from data with this action")
    }
}
