use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{NmtNetwork, Pieces};
use crate::corpus::{LabelledWord, Sentence, Task, Upos};
use crate::storage::Format;

/// The target that ends a lemma. Its embedding also starts the decoder.
pub(super) const END: usize = 0;
/// The target for what training never showed. It counts in the validation loss, and is never chosen.
pub(super) const UNSEEN: usize = 1;
/// The first of the targets that stand for a piece or a tag.
pub(super) const FIRST_LABEL: usize = 2;

/// What a model writes. Each list is sorted.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Targets {
    /// The numbers of the pieces that the training lemmas use.
    Pieces(Vec<usize>),
    Tags(Vec<Upos>),
}

/// What the trained network for one task is built from.
#[derive(Debug, Serialize, Deserialize)]
pub struct Description {
    format: Format<1>,
    /// Its sizes.
    pub network: NmtNetwork,
    pub(super) targets: Targets,
    pub(super) pieces: Pieces,
}

impl Description {
    /// That of a network that writes the lemmas of some sentences.
    pub fn of_lemmas(network: &NmtNetwork, pieces: Pieces, sentences: &[Sentence]) -> Self {
        let used = sentences.iter().flatten().flat_map(|word| pieces.cut(word.lemma()));
        let targets = Targets::Pieces(sorted(used));
        Self { format: Format, network: network.clone(), targets, pieces }
    }

    /// That of a network that writes their tags.
    pub fn of_tags(network: &NmtNetwork, pieces: Pieces, sentences: &[Sentence]) -> Self {
        let targets = Targets::Tags(sorted(sentences.iter().flatten().map(|word| word.upos())));
        Self { format: Format, network: network.clone(), targets, pieces }
    }

    /// The task that it attempts.
    pub fn task(&self) -> Task {
        match self.targets {
            Targets::Pieces(_) => Task::Lemma,
            Targets::Tags(_) => Task::Pos,
        }
    }

    /// The rows of the source table: the pieces, and then the two ends of a sentence.
    pub fn source_count(&self) -> usize {
        self.pieces.count() + 2
    }

    /// The rows of the target table.
    pub fn target_count(&self) -> usize {
        FIRST_LABEL
            + match &self.targets {
                Targets::Pieces(pieces) => pieces.len(),
                Targets::Tags(tags) => tags.len(),
            }
    }

    /// For each word of a sentence, its pieces and its neighbours'. As in the paper, nothing marks
    /// which word is meant.
    pub(super) fn sources<'a>(&self, forms: impl Iterator<Item = &'a str>) -> Vec<Vec<usize>> {
        let mut words = vec![vec![self.pieces.count()]];
        words.extend(forms.map(|form| self.pieces.cut(form)));
        words.push(vec![self.pieces.count() + 1]);
        words.windows(3).map(<[_]>::concat).collect()
    }

    /// What the model should write for a word. A tag is one target, and so needs no [`END`].
    pub(super) fn target(&self, word: &LabelledWord) -> Vec<usize> {
        let number = |found: Result<usize, _>| found.map_or(UNSEEN, |index| FIRST_LABEL + index);
        match &self.targets {
            Targets::Pieces(known) => {
                let pieces = self.pieces.cut(word.lemma()).into_iter();
                pieces.map(|piece| number(known.binary_search(&piece))).chain([END]).collect()
            }
            Targets::Tags(known) => vec![number(known.binary_search(&word.upos()))],
        }
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(BTreeSet::from_iter(items))
}
