//! Which stored runs a name stands for. Every command finds its runs here.
//!
//! `sdc` is a system: its runs under all seeds. `sdc+seed=1` is one of them, although that run is
//! stored as `sdc`. So wherever a system has several runs, each is renamed to show its seed.

use std::collections::{BTreeMap, BTreeSet};

use super::seeds::{experiment_name, group_by_experiment, seed};
use crate::submission::{
    FIRST_SEED, Record, Store, StoreError, Submission, split_reference, split_seed, with_seed,
};

/// A run's name, and its record.
pub type NamedRecord = (String, Record);

/// A run that can be put with the other seeds of its system.
pub trait StoredRun {
    /// Its name.
    fn name(&self) -> &str;
    /// Its record.
    fn record(&self) -> &Record;
    /// Gives it another name.
    fn rename(&mut self, name: String);
}

impl StoredRun for Submission {
    fn name(&self) -> &str {
        &self.name
    }

    fn record(&self) -> &Record {
        &self.record
    }

    fn rename(&mut self, name: String) {
        self.name = name;
    }
}

impl StoredRun for NamedRecord {
    fn name(&self) -> &str {
        &self.0
    }

    fn record(&self) -> &Record {
        &self.1
    }

    fn rename(&mut self, name: String) {
        self.0 = name;
    }
}

/// What a name stands for.
#[derive(Debug, Default)]
pub struct Found {
    /// The runs, in the order of their seeds. There are none if the name is unknown.
    pub runs: Vec<Submission>,
    /// The runs that are named as further seeds, but have other settings, data or modality.
    pub left_out: Vec<String>,
}

/// The runs of a system, or with `+seed=N` one of them.
pub fn find_system(store: &Store, name: &str) -> Result<Found, StoreError> {
    let (system, wanted_seed) = split_seed(name);
    let (_, suffix) = split_reference(name);
    let mut runs = Vec::new();
    for stored in store.names()? {
        let stored = stored + suffix;
        if family(&stored) == system || split_seed(&stored).0 == system {
            runs.extend(store.find(&stored)?);
        }
    }
    let (runs, others) = split_off_system(runs);
    let is_named_so = |run: &Submission| split_seed(&run.name).0 == system;
    let Some(wanted_seed) = wanted_seed else {
        let left_out = others.into_iter().filter(is_named_so).map(|run| run.name).collect();
        return Ok(Found { runs, left_out });
    };
    let has_seed = |run: &Submission| seed_of(run) == wanted_seed;
    let run = runs.into_iter().chain(others).filter(has_seed).min_by_key(|run| !is_named_so(run));
    Ok(Found { runs: Vec::from_iter(run), ..Found::default() })
}

/// The name that stands for the one run in the folder `stored`: `sdc+seed=1` if `sdc` has further seeds.
pub fn run_name(store: &Store, stored: &str) -> Result<String, StoreError> {
    let runs = find_system(store, stored)?.runs;
    let run = runs.into_iter().find(|run| run.stored_name() == split_reference(stored).0);
    Ok(run.map_or(stored.to_owned(), |run| run.name))
}

/// Sorts runs into systems, in the order of their names, just as [`find_system`] would find each.
pub fn by_system<T: StoredRun>(runs: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for run in runs {
        families.entry(family(run.name())).or_default().push(run);
    }
    let mut systems = Vec::new();
    for (runs, others) in families.into_values().map(split_off_system) {
        systems.push(runs);
        systems.extend(others.into_iter().map(|run| vec![run]));
    }
    systems
}

/// The name that stands for some runs of one system.
pub fn system_name<'a>(runs: impl IntoIterator<Item = &'a str>) -> String {
    let runs = Vec::from_iter(runs);
    if let [only] = runs[..] {
        return only.to_owned();
    }
    let mut seedless = BTreeSet::from_iter(runs.iter().map(|run| split_seed(run).0));
    let first = seedless.pop_first().unwrap_or_default();
    if seedless.is_empty() { first } else { family(&first) }
}

/// A name without its seed, and without the other changes that do not make another experiment.
pub fn family(name: &str) -> String {
    let (stored, suffix) = split_reference(name);
    experiment_name(stored) + suffix
}

/// Takes runs whose names are of one family. Returns those that repeat the experiment of the one
/// with the plainest name, and the others.
fn split_off_system<T: StoredRun>(mut runs: Vec<T>) -> (Vec<T>, Vec<T>) {
    runs.sort_by_cached_key(|run| {
        let (system, seed) = split_seed(run.name());
        (system.len(), seed)
    });
    let groups = group_by_experiment(0..runs.len(), |index| Some(runs[index].record()));
    let first = groups.into_iter().next().unwrap_or_default();
    // All seeds go by the plainest name, so the second seed of `sdc` is `sdc+seed=2` even if its
    // folder's name has a change that makes no other experiment.
    let plainest = runs.first().map(|run| split_seed(run.name()).0).unwrap_or_default();
    let mut system = Vec::new();
    let mut others = Vec::new();
    for (index, mut run) in runs.into_iter().enumerate() {
        let is_member = first.contains(&index);
        if !is_member {
            run.rename(with_seed(run.name(), seed_of(&run)));
        } else if first.len() > 1 {
            run.rename(with_seed(&plainest, seed_of(&run)));
        }
        if is_member { system.push(run) } else { others.push(run) }
    }
    system.sort_by_key(seed_of);
    (system, others)
}

/// An import of an early release has no seed in its record.
fn seed_of(run: &impl StoredRun) -> u64 {
    split_seed(run.name()).1.or(seed(run.record())).unwrap_or(FIRST_SEED)
}
