//! Finds the runs whose labels of a text are those of the gold, or of another team.

use std::collections::{BTreeMap, BTreeSet};

use super::{CampaignTask, RunId, TeamRun};
use crate::storage::Digest;

/// A run that deserves a look. It is no proof: two teams may have run the same public model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuspectedCopy {
    /// The run.
    pub run: RunId,
    /// What its labels equal.
    pub original: Original,
    /// The names of the texts in which they do, by task.
    pub texts: BTreeMap<CampaignTask, BTreeSet<String>>,
}

/// What a run's labels equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Original {
    /// The gold: the run scores 100.
    Gold,
    /// The gold as it was before a correction.
    EarlierGold,
    /// A run of another team, which is flagged too.
    Run(RunId),
}

/// Compares the runs text by text, so that one text which leaked is found among honest ones.
/// `copies_of_gold` has the digests of the labels that equalled an earlier version of the gold.
pub fn suspected_copies(
    runs: &[&TeamRun],
    copies_of_gold: &BTreeSet<&Digest>,
) -> Vec<SuspectedCopy> {
    let mut copies = Vec::new();
    for run in runs {
        let mut found = BTreeMap::<Original, BTreeMap<_, BTreeSet<_>>>::new();
        for (key @ (task, text), labels) in &run.labels {
            let originals = if run.equals_gold(*task, text) {
                vec![Original::Gold]
            } else if copies_of_gold.contains(labels) {
                vec![Original::EarlierGold]
            } else {
                let rivals = runs.iter().filter(|other| other.id.team != run.id.team);
                let equal = rivals.filter(|other| other.labels.get(key) == Some(labels));
                equal.map(|other| Original::Run(other.id.clone())).collect()
            };
            for original in originals {
                let texts = found.entry(original).or_default().entry(*task).or_default();
                texts.insert(text.clone());
            }
        }
        let copy = |(original, texts)| SuspectedCopy { run: run.id.clone(), original, texts };
        copies.extend(found.into_iter().map(copy));
    }
    copies
}
