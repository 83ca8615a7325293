//! The integer counts behind a figure.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

/// A system's counts under one metric, on a sentence or on a whole text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MetricScore {
    /// The words that are right.
    pub correct: u64,
    /// The gold words that count, aligned or not.
    pub total: u64,
    /// The system's words that count, if the figure is F1 and they are not as many as the gold's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub predicted: Option<u64>,
}

impl MetricScore {
    /// The figure, from 0 to 100. It is F1, which without `predicted` equals the accuracy.
    pub fn percent(self) -> f64 {
        percent(2 * self.correct, self.total + self.system_words())
    }

    /// The number of the system's words that enters the figure.
    pub fn system_words(self) -> u64 {
        self.predicted.unwrap_or(self.total)
    }
}

impl Sum for MetricScore {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| {
            let total = sum.total + part.total;
            let predicted = sum.system_words() + part.system_words();
            let correct = sum.correct + part.correct;
            Self { correct, total, predicted: (predicted != total).then_some(predicted) }
        })
    }
}

/// Divides before it multiplies, as the organisers' scorer does; the other order can round differently.
pub fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * (part as f64 / whole as f64) }
}
