//! The test between two systems. `compare`, `table --against` and `report` all use it.

use std::fmt;

use super::{
    Estimate, Resampling, Scope, SeedEstimate, SeedVariance, Sentences, Tally, Test, TestSet,
};
use crate::dataset::Manifest;
use crate::metric::Metric;
use crate::score::{Scorecard, Spread};
use crate::submission::Record;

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

/// Systems of one paper, whose variance between seeds is estimated together. A few seeds estimate it
/// poorly, and a table that used another estimate than the paper's claims could contradict them.
#[derive(Clone, Debug)]
pub struct SeedPool {
    /// The records of each system's seeds.
    pub systems: Vec<Vec<Record>>,
}

impl SeedPool {
    fn holds(&self, runs: &[&Tally]) -> bool {
        let has_all = |seeds: &Vec<Record>| {
            runs.iter().all(|run| run.record.as_ref().is_some_and(|record| seeds.contains(record)))
        };
        self.systems.iter().any(has_all)
    }

    fn variance(&self, manifest: &Manifest, split: &str, metric: Metric) -> Option<SeedVariance> {
        let spread = |seeds: &Vec<Record>| {
            Scorecard::over_runs(seeds.iter().map(Record::scorecard), manifest, split, metric)
        };
        SeedVariance::pooled(&Vec::from_iter(self.systems.iter().filter_map(spread)))
    }
}

/// What every test of one table has in common.
#[derive(Clone, Copy, Debug)]
pub struct Testing<'a> {
    /// The gold texts.
    pub test_set: &'a TestSet<'a>,
    /// How their sentences are resampled.
    pub test: Test,
    /// A system in none of these has its own variance between seeds.
    pub pools: &'a [SeedPool],
}

/// The figures of several systems under one metric on one split.
pub(super) struct Contest {
    pub(super) resampling: Resampling,
    /// Each system's figures over its seeds, in the order of the resampling.
    pub(super) seeds: Vec<Spread>,
    /// The index of each system's pool, if it is in one.
    pools: Vec<Option<usize>>,
    /// The variance of each pool.
    variances: Vec<Option<SeedVariance>>,
}

impl Contest {
    /// Takes each system's runs, and the figures that they have on the split.
    pub(super) fn new(
        systems: &[Vec<&Tally>],
        seeds: Vec<Spread>,
        (split, metric): (&Scope, Metric),
        Testing { test_set, test, pools }: Testing,
    ) -> Self {
        let manifest = &test_set.dataset.manifest;
        let pool = |runs: &Vec<&Tally>| pools.iter().position(|pool| pool.holds(runs));
        Self {
            resampling: Resampling::new(&Sentences::count(systems, test_set, split, metric), test),
            seeds,
            pools: systems.iter().map(pool).collect(),
            variances: pools
                .iter()
                .map(|pool| pool.variance(manifest, &split.name, metric))
                .collect(),
        }
    }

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

    /// None unless both systems have several seeds.
    fn over_seeds(&self, a: usize, b: usize) -> Option<SeedEstimate> {
        let pool = self.pools[a].or(self.pools[b]);
        let side = |system: usize| {
            let own = SeedVariance::of(self.seeds[system])?;
            let is_pooled = pool.is_some() && self.pools[system] == pool;
            Some((self.seeds[system], (!is_pooled).then_some(own)))
        };
        let pooled = || pool.and_then(|pool| self.variances[pool]).ok_or(());
        let difference = SeedEstimate::difference(side(a)?, side(b)?, pooled).ok()?;
        // Without any spread, a difference of one word would have a p-value of 0.
        let varies = [a, b].iter().any(|&it| self.seeds[it].lowest < self.seeds[it].highest);
        (varies || difference.value == 0.0).then_some(difference)
    }
}
