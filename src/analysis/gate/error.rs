//! The ways in which the gate fails before any figure is compared.

use std::path::PathBuf;

use super::Origin;
use crate::storage::{Digest, FileError};

/// Scores that cannot be set against a snapshot.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum GateError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} does not exist; write it with --update, and commit it", .0.display())]
    NoSnapshot(PathBuf),
    #[error("there is no system to check; name one")]
    NoSystems,
    #[error("two systems are called {0}; a snapshot knows a folder by its last name")]
    SameName(String),
    #[error("the snapshot has no scores on {task}, only on {}; pass that --manifest and --split, or add these scores with --update", known.join(", "))]
    OtherTask { task: String, known: Vec<String> },
    #[error("the gold digest has changed from {} to {}, so scores do not compare; if that is intended, pass --update", then.short(), now.short())]
    OtherGold { then: Digest, now: Digest },
    #[error("the snapshot has no scores for {system}, only for: {}; add them with --update", known.join(", "))]
    NotInSnapshot { system: String, known: Vec<String> },
    #[error(
        "the gold files have changed, so all systems in the snapshot need new scores; name {0} too"
    )]
    LeftStale(String),
    #[error(
        "the snapshot's {system} is {then}, which cannot be found; make that again, or name the folder that has taken its place"
    )]
    Gone { system: String, then: Origin },
    #[error(
        "the snapshot's {system} is {then}, but this is {now}; name what was snapshotted, or if the change is intended, pass --update"
    )]
    OtherSource { system: String, then: Origin, now: Origin },
    #[error(
        "the snapshot's {system} is the reference run, but it has been run again; name {} to check that run", rerun.display()
    )]
    Superseded { system: String, rerun: PathBuf },
    #[error(
        "the snapshot has the run {0}, which is no longer among its system's seeds; store it again, or if that is intended, name the system with --update"
    )]
    LostSeed(String),
    #[error("{system} lacks {}, which would then never be checked; label every text before --update", texts.join(", "))]
    Incomplete { system: String, texts: Vec<String> },
}
