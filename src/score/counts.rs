//! Counts for error analysis and for the organisers' layout, and the spread of several figures.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

use crate::metric::percent;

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

    /// The same, or none if there are no words, where 0 would pass for a result.
    pub fn checked_percent(self) -> Option<f64> {
        (self.total > 0).then(|| self.percent())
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// How a figure varies over runs or draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// How many figures there are.
    pub count: usize,
    /// The lowest.
    pub lowest: f64,
    /// Their mean.
    pub mean: f64,
    /// The highest.
    pub highest: f64,
    /// The sample standard deviation, of two or more.
    pub deviation: Option<f64>,
}

impl Spread {
    /// None if there are no figures.
    pub fn of(figures: &[f64]) -> Option<Self> {
        let count = figures.len();
        let mean = figures.iter().sum::<f64>() / count as f64;
        let squares: f64 = figures.iter().map(|figure| (figure - mean).powi(2)).sum();
        Some(Self {
            count,
            lowest: figures.iter().copied().reduce(f64::min)?,
            mean,
            highest: figures.iter().copied().reduce(f64::max)?,
            deviation: (count > 1).then(|| (squares / (count - 1) as f64).sqrt()),
        })
    }
}
