//! Numbers for the transducer's characters, features, actions and tags.

use std::collections::BTreeSet;

use evalatin::corpus::{TrainingData, Upos};
use evalatin::recipe::Decoders;
use serde::{Deserialize, Serialize};

use super::edits::{Action, oracle};

/// The tags of the word before last and of the last word; none before the sentence starts.
pub(super) type History = [Option<Upos>; 2];

/// All that the network sees of a word.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Query {
    pub(super) form: Vec<char>,
    /// None in a model without context.
    pub(super) history: Option<History>,
}

/// Each list is sorted.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Inventory {
    characters: Vec<char>,
    insertions: Vec<char>,
    pub(super) tags: Vec<Upos>,
    /// How many kinds of [`Action::End`] there are.
    ends: usize,
}

impl Inventory {
    /// Characters come from the training part alone, so that validation meets unseen ones as a test does.
    pub(super) fn of(data: &TrainingData, decoders: Decoders) -> Self {
        let (mut insertions, mut tags) = (BTreeSet::new(), BTreeSet::new());
        // The validation loss needs a number for each of its actions too.
        for word in data.train.iter().chain(&data.validation).flatten() {
            tags.insert(word.upos);
            let [form, lemma] =
                [&word.form, &word.lemma].map(|text| text.chars().collect::<Vec<_>>());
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
    pub(super) fn character_rows(&self) -> usize {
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
    pub(super) fn feature_rows(&self) -> usize {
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

    /// All actions, in the order of their numbers.
    pub(super) fn actions(&self) -> Vec<Action> {
        let insertions = self.insertions.iter().copied().map(Action::Insert);
        [Action::Copy, Action::Step]
            .into_iter()
            .chain((0..self.ends).map(Action::End))
            .chain(insertions)
            .collect()
    }
}
