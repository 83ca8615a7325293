//! A snapshot of scores for a user's CI, and what has moved since.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Output;
use crate::corpus::Task;
use crate::dataset::Manifest;
use crate::score::Scorecard;
use crate::storage::{Digest, Format};

/// Systems' counts under one set of gold files. It holds no times and no paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// The version of the snapshot's format.
    pub format: Format<1>,
    /// The name of the task's manifest.
    pub manifest: String,
    /// The digest of the gold files.
    pub gold: Digest,
    /// The counts, by system.
    pub systems: BTreeMap<String, Scorecard>,
}

/// Scores that cannot be set against a snapshot.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum GateError {
    #[error("there is no system to check; name one")]
    NoSystems,
    #[error("two systems are called {0}; a snapshot knows a folder by its last name")]
    SameName(String),
    #[error("the snapshot is for the task {0}; pass its --manifest, or another --snapshot")]
    OtherTask(String),
    #[error("the gold digest has changed from {} to {}, so scores do not compare; if that is intended, pass --update", then.short(), now.short())]
    OtherGold { then: Digest, now: Digest },
    #[error("the snapshot has no scores for {system}, only for: {}; add them with --update", known.join(", "))]
    NotInSnapshot { system: String, known: Vec<String> },
    #[error(
        "the gold files have changed, so all systems in the snapshot need new scores; name {0} too"
    )]
    LeftStale(String),
}

/// Which moves fail a check.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    /// The points that a figure may move.
    pub points: f64,
    /// Whether a larger gain fails too.
    pub gains_fail: bool,
}

impl Tolerance {
    /// Whether a move is within bounds.
    pub fn allows(self, moved: &Move) -> bool {
        // A move of just the tolerance passes, whatever rounding made of it.
        let limit = self.points * (1.0 + 1e-9);
        moved.gain() >= -limit && (!self.gains_fail || moved.gain() <= limit)
    }
}

/// A figure that is not what the snapshot has.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// The system.
    pub system: String,
    /// The task.
    pub task: Task,
    /// The name of the split.
    pub split: String,
    /// The name of the text; none for the split's mean.
    pub text: Option<String>,
    /// The snapshot's figure, in percent.
    pub before: Option<f64>,
    /// The present figure, in percent.
    pub after: Option<f64>,
}

impl Move {
    /// The gain in points. A figure that appears gains infinitely, and one that vanishes loses so.
    pub fn gain(&self) -> f64 {
        self.after.unwrap_or(f64::NEG_INFINITY) - self.before.unwrap_or(f64::NEG_INFINITY)
    }
}

impl Snapshot {
    /// The present scores of one or more systems, under the gold files with this digest.
    pub fn of(outputs: &[Output], manifest: &Manifest, gold: Digest) -> Result<Self, GateError> {
        let mut systems = BTreeMap::new();
        for Output { name, scorecard, .. } in outputs {
            if systems.insert(name.clone(), scorecard.clone()).is_some() {
                return Err(GateError::SameName(name.clone()));
            }
        }
        if systems.is_empty() {
            return Err(GateError::NoSystems);
        }
        Ok(Self { format: Format, manifest: manifest.name.clone(), gold, systems })
    }

    /// Fails unless this snapshot has scores that all those of `now` can be compared with.
    pub fn check_comparable(&self, now: &Self) -> Result<(), GateError> {
        self.check_task(now)?;
        if self.gold != now.gold {
            return Err(GateError::OtherGold { then: self.gold.clone(), now: now.gold.clone() });
        }
        match now.systems.keys().find(|&system| !self.systems.contains_key(system)) {
            Some(system) => Err(GateError::NotInSnapshot {
                system: system.clone(),
                known: self.systems.keys().cloned().collect(),
            }),
            None => Ok(()),
        }
    }

    /// The figures that differ in `now`, for the systems that both have.
    pub fn moves(&self, now: &Self, manifest: &Manifest) -> Vec<Move> {
        let cells = Task::ALL
            .into_iter()
            .flat_map(|task| manifest.splits.iter().map(move |split| (task, split)));
        let mut moves = Vec::new();
        for (system, after) in &now.systems {
            let Some(before) = self.systems.get(system) else { continue };
            for (task, split) in cells.clone() {
                for text in split.texts.iter().map(|text| Some(&text.name)).chain([None]) {
                    let [before, after] = [before, after]
                        .map(|scores| scores.on(manifest, text.unwrap_or(&split.name), task));
                    if before != after {
                        let (system, split, text) =
                            (system.clone(), split.name.clone(), text.cloned());
                        moves.push(Move { system, task, split, text, before, after });
                    }
                }
            }
        }
        moves
    }

    /// This snapshot with the scores of `now`. Other systems keep theirs.
    pub fn updated(self, now: Self) -> Result<Self, GateError> {
        self.check_task(&now)?;
        match self.systems.keys().find(|&system| !now.systems.contains_key(system)) {
            Some(system) if self.gold != now.gold => Err(GateError::LeftStale(system.clone())),
            _ => Ok(Self { systems: self.systems.into_iter().chain(now.systems).collect(), ..now }),
        }
    }

    fn check_task(&self, now: &Self) -> Result<(), GateError> {
        if self.manifest == now.manifest {
            Ok(())
        } else {
            Err(GateError::OtherTask(self.manifest.clone()))
        }
    }
}
