//! The scores that a gate holds systems to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{GateError, Move, Origin};
use crate::dataset::Manifest;
use crate::metric::Metric;
use crate::score::Scorecard;
use crate::storage::{Digest, Formats};

/// Systems' counts under one set of gold files. It holds no times and no absolute paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The version of the snapshot's format: 3 if it has a parser's scores, and else 2.
    pub format: Formats<3>,
    /// The name of the task's manifest.
    pub manifest: String,
    /// The digest of the gold files.
    pub gold: Digest,
    /// The systems, by name.
    pub systems: BTreeMap<String, Scored>,
}

/// One system in a snapshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scored {
    /// Where its labels came from. Format 1 did not record it.
    pub source: Option<Origin>,
    /// Its counts.
    pub scores: Scorecard,
}

impl Snapshot {
    /// A snapshot of no systems, under the gold files with this digest.
    pub fn empty(manifest: &Manifest, gold: Digest) -> Self {
        Self {
            format: Formats::SECOND,
            manifest: manifest.name.clone(),
            gold,
            systems: BTreeMap::new(),
        }
    }

    /// Adds a system that it does not have yet.
    pub fn add(&mut self, name: &str, source: Origin, scores: Scorecard) -> Result<(), GateError> {
        if scores.scores_trees() {
            self.format = Formats::LAST;
        }
        match self.systems.insert(name.to_owned(), Scored { source: Some(source), scores }) {
            Some(_) => Err(GateError::SameName(name.to_owned())),
            None => Ok(()),
        }
    }

    /// Fails unless each system of `now` is one that this snapshot has comparable scores for.
    ///
    /// A system that `is_named_by_path` may have moved, as long as files are still files and a
    /// stored run is still that. Any other was found by a look-up, and must be where it was.
    pub fn check_comparable(
        &self,
        now: &Self,
        is_named_by_path: impl Fn(&str) -> bool,
    ) -> Result<(), GateError> {
        if self.gold != now.gold {
            return Err(GateError::OtherGold { then: self.gold.clone(), now: now.gold.clone() });
        }
        for (system, present) in &now.systems {
            let Some(snapshotted) = self.systems.get(system) else {
                let known = self.systems.keys().cloned().collect();
                return Err(GateError::NotInSnapshot { system: system.clone(), known });
            };
            let Some((then, now)) = snapshotted.source.clone().zip(present.source.clone()) else {
                continue;
            };
            let is_same_kind = matches!(then, Origin::Files(_)) == matches!(now, Origin::Files(_));
            if then != now && !(is_same_kind && is_named_by_path(system)) {
                return Err(GateError::OtherSource { system: system.clone(), then, now });
            }
        }
        Ok(())
    }

    /// Fails if a system lacks a text in a task that it attempts.
    pub fn check_complete(&self, manifest: &Manifest) -> Result<(), GateError> {
        for (system, Scored { scores, .. }) in &self.systems {
            let attempted: Vec<_> =
                Metric::all().filter(|&metric| scores.attempts(metric)).collect();
            let is_lacking = |text: &String| {
                attempted.is_empty()
                    || attempted.iter().any(|&metric| scores.text(text, metric).is_none())
            };
            let texts: Vec<_> =
                manifest.texts().map(|text| text.name.clone()).filter(is_lacking).collect();
            if !texts.is_empty() {
                return Err(GateError::Incomplete { system: system.clone(), texts });
            }
        }
        Ok(())
    }

    /// The figures that differ in `now`, for the systems that both have.
    pub fn moves(&self, now: &Self, manifest: &Manifest) -> Vec<Move> {
        let of_system = |(system, after): (&String, &Scored)| {
            Some(Move::between(system, &self.systems.get(system)?.scores, &after.scores, manifest))
        };
        now.systems.iter().filter_map(of_system).flatten().collect()
    }

    /// This snapshot with the scores of `now`. Other systems keep theirs.
    pub fn updated(self, now: Self) -> Result<Self, GateError> {
        match self.systems.keys().find(|&system| !now.systems.contains_key(system)) {
            Some(system) if self.gold != now.gold => Err(GateError::LeftStale(system.clone())),
            _ => Ok(Self {
                format: if self.format == Formats::LAST { self.format } else { now.format },
                systems: self.systems.into_iter().chain(now.systems).collect(),
                ..now
            }),
        }
    }
}
