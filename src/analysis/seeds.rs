//! Tells when stored runs repeat one experiment under different seeds.

use serde::Deserialize;
use serde_json::Value;

use crate::recipe::Settings;
use crate::submission::Record;

/// Settings that do not make another experiment: the seed, how many hypotheses are stored, and the
/// width of the arithmetic.
const INCIDENTAL: [&str; 3] = ["seed", "prediction.n_best", "schedule.precision"];

/// What an import records that belongs to one run, and not to its system.
const OF_ONE_IMPORT: [&str; 2] = ["labels", "title"];

/// The settings that define an experiment.
pub(super) fn experiment(settings: &Value) -> Value {
    // Reading them fills in the defaults of keys that were added after the run was stored.
    let mut settings =
        Settings::deserialize(settings).map_or_else(|_| settings.clone(), |read| read.to_json());
    // An import without the name of its system is told from others by its labels alone.
    let of_import = if settings["system"].is_string() { &OF_ONE_IMPORT[..] } else { &[] };
    for &dotted in INCIDENTAL.iter().chain(of_import) {
        let (table, key) = match dotted.split_once('.') {
            Some((table, key)) => (settings.get_mut(table), key),
            None => (Some(&mut settings), dotted),
        };
        if let Some(Value::Object(table)) = table {
            table.shift_remove(key);
        }
    }
    settings
}

/// A run's seed. An import may have none.
pub(super) fn seed(record: &Record) -> Option<u64> {
    record.provenance.settings["seed"].as_u64()
}

/// Groups runs by experiment, training code and data, in the order of each group's first run. No group has a seed
/// twice, and a run without a record or a seed stands alone.
pub fn group_by_experiment<'a, T: Copy>(
    runs: impl IntoIterator<Item = T>,
    record: impl Fn(T) -> Option<&'a Record>,
) -> Vec<Vec<T>> {
    let mut groups = Vec::<(Option<_>, Vec<T>)>::new();
    let seed_of = |run| record(run).and_then(seed);
    for run in runs {
        let key = seed_of(run).and(record(run)).map(|Record { provenance, modality, .. }| {
            let revision = provenance.training_revision();
            (experiment(&provenance.settings), revision, &provenance.data, modality)
        });
        let group = groups.iter_mut().find(|(other, group)| {
            key.is_some()
                && *other == key
                && group.iter().all(|&member| seed_of(member) != seed_of(run))
        });
        match group {
            Some((_, group)) => group.push(run),
            None => groups.push((key, vec![run])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// A run's name without the changes that do not make another experiment.
pub fn experiment_name(name: &str) -> String {
    let is_incidental =
        |part: &str| part.split_once('=').is_some_and(|(key, _)| INCIDENTAL.contains(&key));
    name.split('+').filter(|part| !is_incidental(part)).collect::<Vec<_>>().join("+")
}
