//! Systems in order of accuracy, with the tests between them.

use super::seeds::{experiment_name, group_by_experiment};
use super::{Estimate, Resampling, Scope, Sentences, Tally, Test, TestSet, holm};
use crate::corpus::Task;
use crate::dataset::Modality;
use crate::score::Spread;

/// Each system keeps one figure of 8 bytes for each resample, and two under randomisation. This
/// many stay under 350 MB, and allow 2,000 systems at the default number of resamples.
const MAX_RESAMPLED_FIGURES: usize = 20_000_000;

/// One place in a ranking: a run, or the runs of one recipe under several seeds.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The name.
    pub name: String,
    /// The runs.
    pub runs: Vec<&'a Tally>,
}

impl<'a> Entry<'a> {
    /// What its runs learnt from. Files count as open, since nothing is known of them.
    pub fn modality(&self) -> Modality {
        let record = self.runs.first().and_then(|run| run.record.as_ref());
        record.map(|record| record.modality).unwrap_or_default()
    }

    /// An entry for each run.
    pub fn each(runs: &'a [Tally]) -> Vec<Self> {
        runs.iter().map(|run| Self { name: run.name.clone(), runs: vec![run] }).collect()
    }

    /// An entry for each recipe: stored runs that differ in nothing but their seeds go together.
    pub fn by_recipe(runs: &'a [Tally]) -> Vec<Self> {
        let entry = |runs: Vec<&'a Tally>| match runs[..] {
            [only] => Self { name: only.name.clone(), runs },
            _ => Self { name: experiment_name(&runs[0].name), runs },
        };
        group_by_experiment(runs, |run| run.record.as_ref()).into_iter().map(entry).collect()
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
}

/// Systems in one task on one split, the best first.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The task.
    pub task: Task,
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
}

impl Ranking {
    /// A ranking for each task and split that some entry covers.
    pub fn all(entries: &[Entry], test_set: &TestSet, test: Test, shown: Pairs) -> Vec<Self> {
        let mut rankings = Vec::new();
        for task in Task::ALL {
            for split in &test_set.splits() {
                rankings.extend(Self::new(entries, test_set, split, task, test, shown));
            }
        }
        rankings
    }

    /// As [`all`](Self::all), with closed and open systems ranked and tested apart.
    pub fn by_modality(
        entries: &[Entry],
        test_set: &TestSet,
        test: Test,
        shown: Pairs,
    ) -> Vec<Self> {
        let of_modality = |modality| {
            let mut entries = entries.to_vec();
            entries.retain(|entry| entry.modality() == modality);
            Self::all(&entries, test_set, test, shown)
        };
        Modality::ALL.into_iter().flat_map(of_modality).collect()
    }

    fn new(
        entries: &[Entry],
        test_set: &TestSet,
        split: &Scope,
        task: Task,
        test: Test,
        shown: Pairs,
    ) -> Option<Self> {
        let manifest = &test_set.dataset.manifest;
        let spread = |entry: &Entry| {
            let figures =
                entry.runs.iter().map(|run| run.scorecard.on(manifest, &split.name, task));
            Spread::of(&figures.collect::<Option<Vec<_>>>()?)
        };
        let mut ranked: Vec<_> =
            entries.iter().filter_map(|entry| Some((entry, spread(entry)?))).collect();
        if ranked.is_empty() {
            return None;
        }
        ranked.sort_by(|(_, a), (_, b)| b.mean.total_cmp(&a.mean));

        let systems: Vec<_> = ranked.iter().map(|(entry, _)| entry.runs.clone()).collect();
        let resampling = Resampling::new(&Sentences::count(&systems, test_set, split, task), test);
        let places = ranked.into_iter().enumerate().map(|(index, (entry, seeds))| Ranked {
            name: entry.name.clone(),
            modality: entry.modality(),
            accuracy: resampling.accuracy(index),
            seeds,
        });
        Some(Self {
            task,
            split: split.name.clone(),
            places: places.collect(),
            pairs: test_pairs(&resampling, systems.len(), shown),
        })
    }
}

fn test_pairs(resampling: &Resampling, systems: usize, shown: Pairs) -> Vec<Pair> {
    let all: Vec<_> = (0..systems).flat_map(|a| (a + 1..systems).map(move |b| [a, b])).collect();
    let uncorrected: Vec<_> = all.iter().map(|&[a, b]| resampling.p(a, b)).collect();
    let corrected = holm(&uncorrected);
    let is_shown = |(_, [higher, _]): &(usize, [usize; 2])| shown == Pairs::All || *higher == 0;
    let pair = |(index, [higher, lower]): (usize, [usize; 2])| Pair {
        places: [higher, lower],
        difference: resampling.difference(lower, higher),
        uncorrected: uncorrected[index],
        p: corrected[index],
    };
    all.into_iter().enumerate().filter(is_shown).map(pair).collect()
}
