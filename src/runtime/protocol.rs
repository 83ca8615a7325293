//! What `evalatin` and `evalatin-worker` say to each other.
//!
//! `evalatin-worker --identify` prints an [`Identity`]. `evalatin-worker FOLDER` reads the [`Job`] in
//! that folder, prints an [`Event`] a line, and leaves its results there. All of it is JSON.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::corpus::{BlindText, TrainingData};
use crate::recipe::Settings;
use crate::storage::Format;

/// The file that holds a [`Job`].
pub const JOB: &str = "job.json";
/// The result of training: a [`Training`](crate::submission::Training).
pub const TRAINING: &str = "training.json";
/// The result of prediction: for each draw, each text's [`Predictions`](crate::submission::Predictions).
pub const PREDICTIONS: &str = "predictions.json";

/// A worker's description of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// The version of this protocol.
    pub protocol: Format<1>,
    /// The release that it was built from.
    pub version: String,
    /// The commit that it was built from.
    pub commit: String,
    /// How many GPUs it can use.
    pub gpus: usize,
}

/// One step for the worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The recipe's settings.
    pub settings: Settings,
    /// The index of the GPU to run on; none for the CPU.
    pub gpu: Option<usize>,
    /// The folders of the steps before training. Bacon's tagger has the vectors of words and of
    /// graphemes; the joint system has the corpus, the vectors, and perhaps a lemma list.
    pub inputs: Vec<PathBuf>,
    /// What to do.
    pub work: Work,
}

/// What a worker can do. Neither kind of job holds a test text's gold labels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Work {
    /// Train a model, or go on from the checkpoint in the job's folder.
    Train(TrainingData),
    /// Label texts.
    Predict {
        /// The folder of the job that trained the model.
        model: PathBuf,
        /// The texts.
        texts: Vec<BlindText>,
    },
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

/// How records name the device with this GPU index.
pub fn device_name(gpu: Option<usize>) -> String {
    gpu.map_or("cpu".to_owned(), |index| format!("cuda:{index}"))
}
