//! The test between two systems. `compare`, `table --against` and `report` all use it.

use std::fmt;

use super::{Estimate, Resampling, SeedEstimate};
use crate::score::Spread;

/// The level of the intervals, as in the bootstrap.
const CONFIDENCE: f64 = 0.95;

/// What a p-value is a statement about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Compared {
    /// The runs at hand. Sentences are resampled, and nothing is known of other seeds.
    Runs,
    /// The systems. The test set is fixed, and the test allows for the spread between seeds.
    Systems,
}

impl fmt::Display for Compared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Runs => "runs",
            Self::Systems => "systems",
        })
    }
}

/// The figures of several systems in one task on one split.
pub(super) struct Contest<'a> {
    pub(super) resampling: &'a Resampling,
    /// Each system's figures over its seeds, in the order of the resampling.
    pub(super) seeds: Vec<Spread>,
}

impl Contest<'_> {
    /// The two-sided p-value of the difference between two systems, and what it is about.
    pub(super) fn p(&self, a: usize, b: usize) -> (f64, Compared) {
        match self.over_seeds(a, b) {
            Some(difference) => (difference.p(), Compared::Systems),
            None => (self.resampling.p(a, b), Compared::Runs),
        }
    }

    /// By how much `a` is above `b`.
    pub(super) fn difference(&self, a: usize, b: usize) -> Estimate {
        match self.over_seeds(a, b) {
            Some(difference) => difference.interval(CONFIDENCE),
            None => self.resampling.difference(a, b),
        }
    }

    fn over_seeds(&self, a: usize, b: usize) -> Option<SeedEstimate> {
        let [a, b] = [self.seeds[a], self.seeds[b]];
        // Without any spread, a difference of one word would have a p-value of 0.
        let varies = a.lowest < a.highest || b.lowest < b.highest;
        SeedEstimate::welch_difference(a, b).filter(|_| varies || a.mean == b.mean)
    }
}
