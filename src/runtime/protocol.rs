//! What `evalatin` and `evalatin-worker` say to each other.
//!
//! `evalatin-worker --identify` prints an [`Identity`]. `evalatin-worker FOLDER` reads the [`Job`] in
//! that folder, prints an [`Event`] a line, and leaves its results there. All of it is JSON.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Backend;
use crate::corpus::{BlindText, Task, TrainingData};
use crate::storage::{At, FileError, Format};

/// The file that holds a [`Job`].
pub const JOB: &str = "job.json";
/// The result of training: a [`Training`](crate::submission::Training).
pub const TRAINING: &str = "training.json";
/// The result of prediction: for each draw, each text's [`Predictions`](crate::submission::Predictions).
pub const PREDICTIONS: &str = "predictions.json";

/// The name of a prediction's input that holds the model.
pub const MODEL: &str = "model";

/// A worker's description of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// The version of this protocol.
    pub protocol: Format<3>,
    /// The release that it was built from.
    pub version: String,
    /// The commit that it was built from.
    pub commit: String,
    /// The GPUs that it can use.
    pub gpus: Gpus,
}

/// What a worker has found out about the machine's GPUs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gpus {
    /// Those that it can use.
    pub usable: Vec<Gpu>,
    /// If there is an NVIDIA card that it cannot use: why, and what to do.
    pub obstacle: Option<String>,
}

impl Gpus {
    /// The usable card with an index, or else why there is none and what to do.
    pub fn find(&self, index: usize) -> Result<Gpu, String> {
        let cause = || match (&self.obstacle, self.usable.last()) {
            (Some(obstacle), _) => obstacle.clone(),
            (None, Some(last)) => format!("the last one is {}; choose another", last.index),
            (None, None) => "no NVIDIA card is visible; run this on a machine with one".into(),
        };
        self.usable.iter().find(|gpu| gpu.index == index).copied().ok_or_else(cause)
    }
}

/// A card that a worker can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gpu {
    /// Its index among the visible cards.
    pub index: usize,
    /// How many jobs it takes at once.
    pub jobs: NonZeroUsize,
}

/// One step for the worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The recipe's settings.
    pub settings: serde_json::Value,
    /// Where it runs.
    pub backend: Backend,
    /// What it reads.
    pub inputs: Folders,
    /// What to do.
    pub work: Work,
}

/// The folders of a step's inputs, by the names that its architecture gives them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Folders(pub BTreeMap<String, PathBuf>);

impl Folders {
    /// The folder of an input that the step has declared.
    pub fn get(&self, name: &str) -> Result<&Path, FileError> {
        let missing = || {
            io::Error::other(
                "the step has no such input; install evalatin and its worker from one commit",
            )
        };
        self.0.get(name).map(PathBuf::as_path).ok_or_else(missing).at(name)
    }
}

/// What a worker can do. No kind of job holds a test text's gold labels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    /// Train a model, or go on from the checkpoint in the job's folder.
    Train(TrainingData),
    /// The same for one task, in a system that has a model for each.
    TrainTask(Task, TrainingData),
    /// Label texts, with the input [`MODEL`].
    Predict(Vec<BlindText>),
}

/// What a running worker reports.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// How far it is.
    Progress {
        /// What it is doing.
        stage: String,
        /// Units done.
        done: u64,
        /// Units in all.
        total: u64,
    },
    /// A line for the user.
    Note(String),
}
