//! What a reader must know before setting some runs side by side.

use std::collections::BTreeMap;

use crate::dataset::Manifest;
use crate::storage::Digest;
use crate::submission::Record;

/// In a provenance's `data`, the task's training files.
pub(super) const TRAINING: &str = "training";
/// In a provenance's `data`, an exported model's file.
const MODEL: &str = "model";
/// In a provenance's `data`, all annotated sentences together.
const SENTENCES: &str = "sentences";

/// Each run's own cautions, and a line for each input that the runs had in different versions.
pub fn cautions<'a>(
    manifest: &Manifest,
    runs: impl IntoIterator<Item = (&'a str, &'a Record)>,
) -> Vec<String> {
    let runs: Vec<_> = runs.into_iter().collect();
    let own = runs.iter().flat_map(|(name, record)| {
        record.provenance.cautions.iter().map(move |caution| format!("{name}: {caution}"))
    });
    let mut of_this_task = Vec::new();
    let mut visitors = Vec::new();
    for &(name, record) in &runs {
        match other_task(manifest, record) {
            Some(task) => visitors
                .push(format!("{name} was trained for {task}, whose conventions may differ.")),
            None => of_this_task.push((name, record)),
        }
    }
    let trained = training_files(manifest, &of_this_task);
    own.chain(visitors).chain(trained).chain(other_inputs(manifest, &runs)).collect()
}

/// The title of another built-in task that an exported model has learnt.
fn other_task(manifest: &Manifest, record: &Record) -> Option<String> {
    let provenance = &record.provenance;
    let learnt = provenance.data.get(TRAINING).filter(|_| provenance.data.contains_key(MODEL))?;
    let is_learnt = |task: &Manifest| task.training_digest().is_ok_and(|digest| digest == *learnt);
    if is_learnt(manifest) {
        return None;
    }
    let mut built_in = Manifest::BUILT_IN.iter().flat_map(|name| Manifest::find(name.as_ref()));
    built_in.find(is_learnt).map(|task| task.title)
}

/// The names of runs, by the digest of one of their inputs.
type Versions<'a> = BTreeMap<&'a Digest, Vec<&'a str>>;

fn training_files(manifest: &Manifest, runs: &[(&str, &Record)]) -> Option<String> {
    let mut versions = Versions::new();
    for (name, record) in runs {
        if let Some(digest) = record.provenance.data.get(TRAINING) {
            versions.entry(digest).or_default().push(name);
        }
    }
    // Stored counts can be shown without the training files; then the runs are only set against each other.
    let Ok(present) = manifest.training_digest() else {
        return mixture("the training files", &versions);
    };
    versions.remove(&present);
    (!versions.is_empty()).then(|| {
        format!(
            "trained on different training data than the manifest now has ({}): {}.",
            present.short(),
            list(&versions)
        )
    })
}

fn other_inputs(manifest: &Manifest, runs: &[(&str, &Record)]) -> Vec<String> {
    // Beside its name, an input's key holds what must be equal for its digests to compare.
    let mut inputs = BTreeMap::<(&str, String), Versions>::new();
    for (name, record) in runs {
        let settings = &record.provenance.settings["data"];
        let has_extra = settings["extra"].as_array().is_some_and(|files| !files.is_empty());
        for (source, digest) in &record.provenance.data {
            let key = match source.as_str() {
                SENTENCES if has_extra => ("`data.extra`", settings.to_string()),
                source if manifest.sources.contains_key(source) => (source, String::new()),
                _ => continue,
            };
            inputs.entry(key).or_default().entry(digest).or_default().push(name);
        }
    }
    inputs.iter().filter_map(|((input, _), versions)| mixture(input, versions)).collect()
}

fn mixture(input: &str, versions: &Versions) -> Option<String> {
    (versions.len() > 1)
        .then(|| format!("trained on different versions of {input}: {}.", list(versions)))
}

fn list(versions: &Versions) -> String {
    let groups =
        versions.iter().map(|(digest, runs)| format!("{} ({})", runs.join(", "), digest.short()));
    groups.collect::<Vec<_>>().join("; ")
}
