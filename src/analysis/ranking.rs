use serde_json::Value;

use super::{Estimate, Output, Resampling, Scope, Sentences, Test, TestSet, holm};
use crate::corpus::Task;
use crate::score::Spread;

/// One place in a ranking: a run, or the runs of one recipe under several seeds.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The name.
    pub name: String,
    /// The runs.
    pub runs: Vec<&'a Output>,
}

impl<'a> Entry<'a> {
    /// An entry for each run.
    pub fn each(outputs: &'a [Output]) -> Vec<Self> {
        outputs
            .iter()
            .map(|output| Self { name: output.name.clone(), runs: vec![output] })
            .collect()
    }

    /// An entry for each recipe: stored runs that differ in nothing but their seeds go together.
    pub fn by_recipe(outputs: &'a [Output]) -> Vec<Self> {
        let mut entries = Vec::<Self>::new();
        for single in Self::each(outputs) {
            let joins = |entry: &&mut Self| {
                entry.runs.iter().all(|run| differ_only_in_seed(run, single.runs[0]))
            };
            match entries.iter_mut().find(joins) {
                Some(entry) => {
                    entry.runs.extend(single.runs);
                    entry.name = entry
                        .name
                        .split('+')
                        .filter(|part| !part.starts_with("seed="))
                        .collect::<Vec<_>>()
                        .join("+");
                }
                None => entries.push(single),
            }
        }
        entries
    }
}

fn differ_only_in_seed(a: &Output, b: &Output) -> bool {
    let split = |output: &Output| -> Option<(Value, Value, Value)> {
        let provenance = &output.record.as_ref()?.provenance;
        let mut settings = provenance.settings.clone();
        let seed = settings.get_mut("seed")?.take();
        Some((seed, settings, serde_json::json!(provenance.data)))
    };
    split(a).zip(split(b)).is_some_and(|(a, b)| a.0 != b.0 && (a.1, a.2) == (b.1, b.2))
}

/// Systems in one task on one split, the best first.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The task.
    pub task: Task,
    /// The name of the split.
    pub split: String,
    /// The systems that cover the split.
    pub places: Vec<Place>,
    /// Every pair of them, the higher place first.
    pub pairs: Vec<Pair>,
}

/// A system's figure.
#[derive(Clone, Debug)]
pub struct Place {
    /// The entry's name.
    pub name: String,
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
    pub fn all(entries: &[Entry], test_set: &TestSet, test: Test) -> Vec<Self> {
        let splits = test_set.splits();
        let cells =
            Task::ALL.into_iter().flat_map(|task| splits.iter().map(move |split| (task, split)));
        cells.filter_map(|(task, split)| Self::new(entries, test_set, split, task, test)).collect()
    }

    fn new(
        entries: &[Entry],
        test_set: &TestSet,
        split: &Scope,
        task: Task,
        test: Test,
    ) -> Option<Self> {
        let manifest = &test_set.dataset.manifest;
        let spread = |entry: &Entry| {
            let figures =
                entry.runs.iter().map(|run| run.scorecard.on(manifest, &split.name, task));
            Spread::of(&figures.collect::<Option<Vec<_>>>()?)
        };
        let mut ranked: Vec<_> =
            entries.iter().filter_map(|entry| Some((entry, spread(entry)?))).collect();
        ranked.sort_by(|(_, a), (_, b)| b.mean.total_cmp(&a.mean));
        ranked.first()?;

        let systems: Vec<_> = ranked.iter().map(|(entry, _)| entry.runs.clone()).collect();
        let resampling = Resampling::new(&Sentences::count(&systems, test_set, split, task), test);
        let pairs: Vec<_> =
            (0..ranked.len()).flat_map(|a| (a + 1..ranked.len()).map(move |b| [a, b])).collect();
        let uncorrected: Vec<_> = pairs.iter().map(|&[a, b]| resampling.p(a, b)).collect();
        let pair = |((places @ [a, b], &uncorrected), p): (([usize; 2], _), _)| Pair {
            places,
            difference: resampling.difference(b, a),
            uncorrected,
            p,
        };
        let place = |(index, (entry, seeds)): (_, (&Entry, _))| Place {
            name: entry.name.clone(),
            accuracy: resampling.accuracy(index),
            seeds,
        };
        Some(Self {
            task,
            split: split.name.clone(),
            pairs: pairs.into_iter().zip(&uncorrected).zip(holm(&uncorrected)).map(pair).collect(),
            places: ranked.into_iter().enumerate().map(place).collect(),
        })
    }
}
