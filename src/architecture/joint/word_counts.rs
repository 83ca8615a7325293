//! The frequency and the capitalisation of each word of the raw text.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::storage::Format;
use crate::vectors::{Cursor, Near, WordMap};

/// A count is stored as a level, with this many levels for each factor of e.
const LEVELS_PER_E: f32 = 3.0;
/// The share of capitals is stored in quarters, and so has this many values.
const SHARES: u64 = 5;

/// Roughly how often each folded word occurs in raw text, and how often it has a capital.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WordCounts {
    format: Format<1>,
    words: WordMap,
}

/// The counts of one word. Both are zero for an absent one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Attestation {
    /// One more than the logarithm of its count.
    pub(super) frequency: f32,
    pub(super) capitals: f32,
}

/// For each word so far, its occurrences in lower case, with a capital, and where that says nothing.
#[derive(Debug, Default)]
pub(super) struct Counter(HashMap<String, [u64; 3]>);

impl Counter {
    /// Counts a folded word. `has_capital` is `None` where any word would, as at a sentence's start.
    pub(super) fn add(&mut self, word: &str, has_capital: Option<bool>) {
        self.0.entry(word.to_owned()).or_default()[has_capital.map_or(2, usize::from)] += 1;
    }

    /// The counts of all words that were added.
    pub(super) fn finish(self) -> WordCounts {
        let entry = |(word, [small, capital, unknown]): (String, [u64; 3])| {
            let share = (capital as f32 + 0.1) / ((small + capital) as f32 + 0.2);
            let quarters = (share * (SHARES - 1) as f32).round() as u64;
            (word, level(small + capital + unknown) * SHARES + quarters)
        };
        WordCounts { format: Format, words: self.0.into_iter().map(entry).collect() }
    }
}

impl WordCounts {
    /// Its name in a step's folder. Caches have it under this name.
    pub const FILE: &str = "census.bin";

    pub(super) fn at_least(&self, count: u64) -> Self {
        Self { format: Format, words: self.words.filtered(|code| code / SHARES >= level(count)) }
    }

    pub(super) fn get(&self, word: &str) -> Attestation {
        Attestation::of(self.words.get(word))
    }

    /// Looks words up letter by letter. [`Attestation::of`] decodes the numbers that it finds.
    pub(super) fn cursor(&self) -> Cursor<'_> {
        self.words.cursor()
    }

    /// Looks up many words that start as this one does. [`Attestation::of`] decodes their numbers.
    pub(super) fn near<'a>(&'a self, word: &'a str) -> Near<'a> {
        self.words.near(word)
    }
}

fn level(count: u64) -> u64 {
    ((count as f32).ln() * LEVELS_PER_E).round() as u64
}

/// A word's frequency in a byte: 0 if it is absent, and else one more than its level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level(u8);

impl Level {
    /// The level in a word's stored number.
    pub(super) fn of(code: Option<u64>) -> Self {
        Self(code.map_or(0, |code| (1 + code / SHARES) as u8))
    }

    /// As [`Attestation::frequency`].
    pub(super) fn frequency(self) -> f32 {
        if self.0 > 0 { 1.0 + f32::from(self.0 - 1) / LEVELS_PER_E } else { 0.0 }
    }
}

impl Attestation {
    /// Decodes a word's stored number.
    pub(super) fn of(code: Option<u64>) -> Self {
        code.map_or(Self::default(), |code| Self {
            frequency: Level::of(Some(code)).frequency(),
            capitals: (code % SHARES) as f32 / (SHARES - 1) as f32,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capital_at_the_start_of_a_sentence_says_nothing() {
        let words = [("roma", Some(true)), ("et", None), ("et", None), ("et", Some(false))];
        let mut counter = Counter::default();
        words.into_iter().for_each(|(word, has_capital)| counter.add(word, has_capital));
        let word_counts = counter.finish();
        assert_eq!(word_counts.get("roma"), Attestation { frequency: 1.0, capitals: 1.0 });
        assert_eq!(word_counts.get("et"), Attestation { frequency: 2.0, capitals: 0.0 });
        assert_eq!(
            ["roma", "et"].map(|word| word_counts.at_least(2).get(word).frequency),
            [0.0, 2.0]
        );
    }
}
