//! Finds a lexicon's lemmas and pairs. It is made when first needed, and is not stored.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::lexicon::Lexicon;

#[derive(Clone, Debug)]
pub(super) struct Index {
    /// Each lemma's place, by its [`hash`].
    lemmas: HashMap<u64, u32>,
    /// The [`start`] of each pair's form. A search of these stays in the processor's cache.
    starts: Vec<u64>,
}

/// Stands for a lemma. Among a lexicon's, two would be equal once in ten thousand million models.
pub(super) fn hash(lemma: &str) -> u64 {
    FixedState::default().hash_one(lemma.as_bytes())
}

/// A form's first eight bytes, as a number that sorts as they do.
fn start(form: &str) -> u64 {
    let mut bytes = [0; 8];
    bytes.iter_mut().zip(form.bytes()).for_each(|(place, byte)| *place = byte);
    u64::from_be_bytes(bytes)
}

impl Lexicon {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index {
            lemmas: self.lemmas.iter().map(|(lemma, _)| hash(lemma)).zip(0..).collect(),
            starts: self.pairs.iter().map(|(form, ..)| start(form)).collect(),
        })
    }

    /// The place of the lemma with this [`hash`].
    pub(super) fn find_lemma(&self, hash: u64) -> Option<u32> {
        self.index().lemmas.get(&hash).copied()
    }

    /// How many pairs have a form that sorts before this one.
    pub(super) fn pairs_before(&self, form: &str) -> usize {
        let starts = &self.index().starts;
        let own = start(form);
        let first = starts.partition_point(|&other| other < own);
        let alike = starts[first..].iter().take_while(|&&other| other == own).count();
        first + self.pairs[first..][..alike].partition_point(|(other, ..)| **other < *form)
    }

    /// How often a folded form was annotated.
    pub(super) fn occurrences(&self, form: &str) -> u32 {
        let pairs = self.pairs[self.pairs_before(form)..].iter();
        let pairs = pairs.take_while(|(other, ..)| other == form);
        pairs.flat_map(|(.., counts)| counts).map(|(_, count)| count).sum()
    }
}
