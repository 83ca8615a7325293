//! An index of a lexicon's lemmas and of its pairs of form and lemma. It is made when first needed, and is not stored.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;

#[derive(Clone, Debug)]
pub(super) struct Index {
    /// Each lemma's position, by its [`hash`].
    lemmas: HashMap<u64, u32>,
    /// The [`start`] of each pair's form. A search of these stays in the processor's cache.
    starts: Vec<u64>,
}

/// Identifies a lemma. Two lemmas of one lexicon would collide once in ten thousand million models.
pub(super) fn hash(lemma: &str) -> u64 {
    FixedState::default().hash_one(lemma.as_bytes())
}

/// A form's first eight bytes, as a number that sorts as they do.
fn start(form: &str) -> u64 {
    let mut bytes = [0; 8];
    bytes.iter_mut().zip(form.bytes()).for_each(|(place, byte)| *place = byte);
    u64::from_be_bytes(bytes)
}

impl Index {
    /// The index of a lexicon's lemmas, and of the sorted forms of its pairs.
    pub(super) fn new<'a>(
        lemmas: impl Iterator<Item = &'a str>,
        forms: impl Iterator<Item = &'a str>,
    ) -> Self {
        Self { lemmas: lemmas.map(hash).zip(0..).collect(), starts: forms.map(start).collect() }
    }

    /// The position of the lemma with this [`hash`].
    pub(super) fn lemma(&self, hash: u64) -> Option<u32> {
        self.lemmas.get(&hash).copied()
    }

    /// The positions of the pairs whose forms have the same [`start`] as this one.
    pub(super) fn forms_starting_like(&self, form: &str) -> Range<usize> {
        let own = start(form);
        let first = self.starts.partition_point(|&other| other < own);
        first..first + self.starts[first..].iter().take_while(|&&other| other == own).count()
    }
}
