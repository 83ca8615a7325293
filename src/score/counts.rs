use std::iter::Sum;

use serde::{Deserialize, Serialize};

/// How many gold words a system labelled correctly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accuracy {
    /// Words with the right label.
    pub correct: u64,
    /// Gold words, aligned or not.
    pub total: u64,
}

impl Accuracy {
    /// The share of correct words, from 0 to 100.
    pub fn percent(self) -> f64 {
        percent(self.correct, self.total)
    }
}

impl Sum for Accuracy {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            correct: sum.correct + part.correct,
            total: sum.total + part.total,
        })
    }
}

impl FromIterator<bool> for Accuracy {
    fn from_iter<I: IntoIterator<Item = bool>>(verdicts: I) -> Self {
        verdicts.into_iter().map(|right| Self { correct: right.into(), total: 1 }).sum()
    }
}

/// One row of the organisers' scorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    /// Items that the two files agree on.
    pub correct: u64,
    /// Items in the gold file.
    pub gold: u64,
    /// Items in the system's file.
    pub predicted: u64,
    /// Aligned words, in the rows that judge a label.
    pub aligned: Option<u64>,
}

/// Divides before it multiplies, as the organisers' scorer does; the other order can round differently.
pub(super) fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * (part as f64 / whole as f64) }
}
