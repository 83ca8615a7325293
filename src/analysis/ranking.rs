//! Systems in order of accuracy, with the tests between them.

use super::difference::Contest;
use super::{Compared, Estimate, Scope, Tally, Test, Testing, holm, system_name};
use crate::dataset::Modality;
use crate::metric::{Formula, Metric};
use crate::parallel;
use crate::score::{Scorecard, Spread};

/// Each system keeps one figure of 8 bytes for each resample, and two under randomisation. This
/// many stay under 350 MB, and allow 2,000 systems at the default number of resamples.
const MAX_RESAMPLED_FIGURES: usize = 20_000_000;

/// One place in a ranking: a run, or the runs of one system under several seeds.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The name.
    pub name: String,
    /// The runs.
    pub runs: Vec<Tally>,
}

impl Entry {
    /// The entry of one system's runs.
    pub fn of(runs: Vec<Tally>) -> Self {
        Self { name: system_name(runs.iter().map(|run| &*run.name)), runs }
    }

    /// What its runs learnt from. Files count as open, since nothing is known of them.
    pub fn modality(&self) -> Modality {
        let record = self.runs.first().and_then(|run| run.record.as_ref());
        record.map(|record| record.modality).unwrap_or_default()
    }
}

/// Which pairs of systems a ranking gives. All are tested, since Holm's correction needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairs {
    /// The leader and each other system.
    WithLeader,
    /// Every pair.
    All,
}

/// More resamples than memory is set aside for.
#[derive(Debug, thiserror::Error)]
#[error(
    "{resamples} resamples of {systems} systems are over the limit of {MAX_RESAMPLED_FIGURES} for their product; name fewer systems, or pass `compare` --resamples {}",
    MAX_RESAMPLED_FIGURES / systems
)]
pub struct TooManyResamples {
    resamples: usize,
    systems: usize,
}

impl Test {
    /// Fails if this many systems cannot be ranked within the limit on memory.
    pub fn check_size(self, systems: usize) -> Result<(), TooManyResamples> {
        let resamples = self.resamples.get();
        if resamples.saturating_mul(systems) > MAX_RESAMPLED_FIGURES {
            return Err(TooManyResamples { resamples, systems });
        }
        Ok(())
    }

    /// How many rankings of this many systems can be made at once within that limit.
    pub(super) fn concurrency(self, systems: usize) -> usize {
        MAX_RESAMPLED_FIGURES / self.resamples.get().saturating_mul(systems).max(1)
    }
}

/// Systems under one metric on one split, the best first.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The metric.
    pub metric: Metric,
    /// What the figures are.
    pub formula: Formula,
    /// The name of the split.
    pub split: String,
    /// The systems that cover the split.
    pub places: Vec<Ranked>,
    /// The pairs that were asked for, the higher place first.
    pub pairs: Vec<Pair>,
}

/// A system's figure.
#[derive(Clone, Debug)]
pub struct Ranked {
    /// The entry's name.
    pub name: String,
    /// What it learnt from.
    pub modality: Modality,
    /// The mean over texts, and over the entry's runs.
    pub accuracy: Estimate,
    /// The spread over the entry's runs.
    pub seeds: Spread,
}

/// Two systems, tested against each other.
#[derive(Clone, Debug)]
pub struct Pair {
    /// Their places, from 0: the higher, then the lower.
    pub places: [usize; 2],
    /// The lower's accuracy less the higher's.
    pub difference: Estimate,
    /// The p-value of this pair alone.
    pub uncorrected: f64,
    /// The p-value after Holm's correction over all pairs. Which system leads is known only from the
    /// data, so the pairs with the leader would be too small a family.
    pub p: f64,
    /// What the interval and the p-values are about.
    pub compared: Compared,
}

impl Ranking {
    /// A ranking for each metric and split that some entry covers.
    pub fn all(entries: &[Entry], testing: Testing, shown: Pairs) -> Vec<Self> {
        Self::of_each_split(&Vec::from_iter(entries), testing, shown)
    }

    fn of_each_split(entries: &[&Entry], testing: Testing, shown: Pairs) -> Vec<Self> {
        let splits = testing.test_set.splits();
        let metrics = testing.test_set.dataset.manifest.metrics().into_iter();
        let columns = metrics.flat_map(|metric| splits.iter().map(move |split| (split, metric)));
        let rank = |(split, metric)| Self::new(entries, split, metric, testing, shown);
        let limit = testing.test.concurrency(entries.len());
        parallel::map_within(limit, columns.collect(), rank).into_iter().flatten().collect()
    }

    /// As [`all`](Self::all), with closed and open systems ranked and tested apart.
    pub fn by_modality(entries: &[Entry], testing: Testing, shown: Pairs) -> Vec<Self> {
        let of_modality = |modality| {
            let entries = Vec::from_iter(entries.iter().filter(|it| it.modality() == modality));
            Self::of_each_split(&entries, testing, shown)
        };
        Modality::ALL.into_iter().flat_map(of_modality).collect()
    }

    fn new(
        entries: &[&Entry],
        split: &Scope,
        metric: Metric,
        testing: Testing,
        shown: Pairs,
    ) -> Option<Self> {
        let manifest = &testing.test_set.dataset.manifest;
        let spread = |entry: &Entry| {
            let runs = entry.runs.iter().map(|run| &run.scorecard);
            Scorecard::over_runs(runs, manifest, &split.name, metric)
        };
        let mut ranked: Vec<_> =
            entries.iter().filter_map(|entry| Some((entry, spread(entry)?))).collect();
        if ranked.is_empty() {
            return None;
        }
        ranked.sort_by(|(_, a), (_, b)| b.mean.total_cmp(&a.mean));

        let systems: Vec<_> = ranked.iter().map(|(entry, _)| Vec::from_iter(&entry.runs)).collect();
        let seeds = ranked.iter().map(|&(_, seeds)| seeds).collect();
        let contest = Contest::new(&systems, seeds, (split, metric), testing);
        let places = ranked.into_iter().enumerate().map(|(index, (entry, seeds))| Ranked {
            name: entry.name.clone(),
            modality: entry.modality(),
            accuracy: contest.resampling.accuracy(index),
            seeds,
        });
        Some(Self {
            metric,
            formula: manifest.scoring.formula,
            split: split.name.clone(),
            places: places.collect(),
            pairs: test_pairs(&contest, shown),
        })
    }
}

fn test_pairs(contest: &Contest, shown: Pairs) -> Vec<Pair> {
    let systems = contest.seeds.len();
    let all: Vec<_> = (0..systems).flat_map(|a| (a + 1..systems).map(move |b| [a, b])).collect();
    let (uncorrected, compared): (Vec<_>, Vec<_>) =
        all.iter().map(|&[a, b]| contest.p(a, b)).unzip();
    let corrected = holm(&uncorrected);
    let is_shown = |(_, [higher, _]): &(usize, [usize; 2])| shown == Pairs::All || *higher == 0;
    let pair = |(index, [higher, lower]): (usize, [usize; 2])| Pair {
        places: [higher, lower],
        difference: contest.difference(lower, higher),
        uncorrected: uncorrected[index],
        p: corrected[index],
        compared: compared[index],
    };
    all.into_iter().enumerate().filter(is_shown).map(pair).collect()
}
