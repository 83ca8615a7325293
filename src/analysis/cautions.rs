//! What a reader must know before setting some runs side by side.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::family;
use super::seeds::seed;
use crate::dataset::{Manifest, Removal, SharedText};
use crate::metric::Formula;
use crate::storage::Digest;
use crate::submission::{Provenance, Record};

/// In a provenance's `data`, the task's training files.
pub(super) const TRAINING: &str = "training";
/// In a provenance's `data`, an exported model's file.
const MODEL: &str = "model";
/// In a provenance's `data`, all annotated sentences together.
const SENTENCES: &str = "sentences";

/// Ends the caution about sentences that the leak guard removed.
const REASON_FOR_REMOVAL: &str = "which overlap the task's test or training texts.";

/// Whether a caution says only that the leak guard removed sentences from the training data.
pub fn is_about_removal(caution: &str) -> bool {
    caution.contains(REASON_FOR_REMOVAL)
}

/// Each run's own cautions, and a line for each input that the runs had in different versions.
pub fn cautions<'a>(
    manifest: &Manifest,
    runs: impl IntoIterator<Item = (&'a str, &'a Record)>,
) -> Vec<String> {
    let runs: Vec<_> = runs.into_iter().collect();
    let own = runs.iter().flat_map(|(name, record)| {
        record.provenance.cautions.iter().map(move |caution| format!("{name}: {caution}"))
    });
    let own =
        own.chain(runs.iter().filter_map(|(name, record)| other_formula(manifest, name, record)));
    let own = own.chain(equal_seeds(&runs));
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
    let of_inputs = trained.into_iter().chain(other_inputs(manifest, &runs));
    own.chain(of_the_guard(&runs)).chain(visitors).chain(of_inputs).collect()
}

/// What the guard found in a run's annotated data: what it left out, could not check, or let stand.
pub fn guard_findings(provenance: &Provenance) -> Vec<String> {
    /// More files or texts than these are counted, and not named.
    const NAMED: usize = 3;
    let Provenance { removed, unchecked, overlap, .. } = provenance;
    let mut findings = Vec::new();
    if !overlap.is_empty() {
        let share = |it: &SharedText| {
            format!("{:.2}% of {} ({} of {} words)", it.percent(), it.text, it.shared, it.of)
        };
        let shares = Vec::from_iter(overlap.iter().map(share)).join(", ");
        findings.push(format!("the task's own training set overlaps the test set, and was used in full. It contains {shares}."));
    }
    if !removed.is_empty() {
        let part = |Removal { file, removed, of }: &Removal| {
            format!("{removed} of the {of} sentences of {file}")
        };
        let parts = if removed.len() <= NAMED {
            Vec::from_iter(removed.iter().map(part)).join(" and ")
        } else {
            let sentences: usize = removed.iter().map(|removal| removal.removed).sum();
            format!("{sentences} sentences of {} files", removed.len())
        };
        findings.push(format!("training left out {parts}, {REASON_FOR_REMOVAL}"));
    }
    if let Some(first) = unchecked.first() {
        let files = match unchecked.len() {
            ..=NAMED => unchecked.join(", "),
            count => format!("{first} and {} more files", count - 1),
        };
        findings.push(format!(
            "not checked for test text, because a word list has no passages to compare: {files}."
        ));
    }
    findings
}

/// Each of the [`guard_findings`] once, after the names of the runs that have it.
fn of_the_guard(runs: &[(&str, &Record)]) -> Vec<String> {
    let mut findings = IndexMap::<_, Vec<_>>::new();
    for (name, record) in runs {
        for finding in guard_findings(&record.provenance) {
            findings.entry(finding).or_default().push(*name);
        }
    }
    findings.iter().map(|(finding, names)| format!("{}: {finding}", names.join(", "))).collect()
}

/// Names each system of which two seeds have the same counts, as those of `lookup` do.
fn equal_seeds(runs: &[(&str, &Record)]) -> Vec<String> {
    let mut systems = BTreeMap::<_, Vec<&Record>>::new();
    for (name, record) in runs {
        systems.entry(family(name)).or_default().push(record);
    }
    systems.retain(|_, seeds| {
        let are_equal = |a: &Record, b: &Record| seed(a) != seed(b) && a.draws == b.draws;
        seeds.iter().any(|a| seeds.iter().any(|b| are_equal(a, b)))
    });
    let caution = |name| {
        format!(
            "{name}: two seeds have the same counts on every text, so their spread is too small to trust; keep one of them."
        )
    };
    systems.into_keys().map(caution).collect()
}

/// An import keeps the counts of the formula that its task had then, and F1 needs more than accuracy.
fn other_formula(manifest: &Manifest, name: &str, record: &Record) -> Option<String> {
    let formula = manifest.scoring.formula;
    let has_f1 = record.texts.iter().any(|text| text.extra_words.is_some());
    (record.is_import() && has_f1 != (formula == Formula::F1)).then(|| {
        format!(
            "{name}: it was imported before the task was scored by {}. If it has its own tokenisation, import it again to get that figure.",
            formula.title()
        )
    })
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
