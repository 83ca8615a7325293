use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::Path;

use serde_json::Value;

use super::Plan;
use crate::dataset::Dataset;
use crate::progress::Bar;
use crate::runtime::AssignedWorker;
use crate::runtime::protocol::{Folders, Job, Work};
use crate::score::ExtraWords;
use crate::storage::{Digest, FileError, Lock};
use crate::submission::{Modality, Parses, Provenance, Training};

/// A step's position in its plan.
pub type StepId = usize;

/// The steps whose results a step reads, each with the name by which it asks for that step's folder.
pub type Inputs = Vec<(&'static str, StepId)>;

/// Why a step failed. Each kind of step has errors of its own, and the plan only passes them on.
pub type StepError = Box<dyn std::error::Error + Send + Sync>;

/// A piece of work whose result is a folder.
pub trait Step: Debug + Send + Sync {
    /// The cache key: everything that determines its result, apart from its inputs.
    fn key(&self) -> Key;

    /// The steps that it reads.
    fn inputs(&self) -> Inputs {
        Inputs::new()
    }

    /// Its name in progress and error messages.
    fn label(&self) -> String;

    /// Where it runs.
    fn place(&self) -> Place {
        Place::Harness
    }

    /// Roughly how long it takes on one core of an AMD EPYC (Zen 3).
    fn seconds(&self, plan: &Plan) -> f64;

    /// Checks what it needs before any step of the plan starts, so that a long run fails early.
    fn check(&self, _dataset: &Dataset) -> Result<(), StepError> {
        Ok(())
    }

    /// Writes its result into its folder, resuming from a checkpoint if there is one.
    fn run(&self, site: &Site) -> Result<Measured, StepError>;

    /// Adds what a stored run should record about this step, once its result is in `folder`.
    fn describe(&self, _folder: &Path, _history: &mut History) -> Result<(), FileError> {
        Ok(())
    }
}

/// What a step's result depends on, beside its inputs.
#[derive(Clone, Debug)]
pub struct Key {
    /// The kind of step. It starts the folder's name.
    pub kind: &'static str,
    /// The version of the step's code. Raise it when the result changes, so that cached ones are redone.
    pub revision: u32,
    /// The digests of the data that it reads itself, by name.
    pub data: BTreeMap<String, Digest>,
    /// Its settings.
    pub settings: Value,
}

/// Where a step runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In this process.
    Harness,
    /// In the worker, which has libtorch.
    Worker,
    /// In a program of the user's. We cannot see what that reads, so its result is never reused.
    Outside,
}

/// The folders, data and worker that a running step can use.
#[derive(Debug)]
pub struct Site<'a> {
    /// The folder to fill.
    pub folder: &'a Path,
    /// The folders of its inputs.
    pub inputs: Folders,
    /// The task's data.
    pub dataset: &'a Dataset,
    /// The progress bar to report to.
    pub bar: &'a Bar<'a>,
    pub(super) worker: Option<&'a AssignedWorker<'a>>,
    pub(super) lock: &'a Lock,
}

impl Site<'_> {
    /// Has the worker do a job for a recipe with these settings. The step's place must be the worker.
    pub fn delegate(&self, settings: &Value, work: Work) -> Result<(), StepError> {
        let worker = self.worker.expect("the step's place is the worker");
        let job = Job {
            settings: settings.clone(),
            backend: worker.backend(),
            inputs: self.inputs.clone(),
            work,
        };
        Ok(worker.run(&job, self.folder, self.lock, self.bar)?)
    }
}

/// What a step measured while it ran.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measured {
    /// For a step that resumes, the time of all its attempts.
    pub seconds: Option<f64>,
    /// For a corpus, its words.
    pub words: Option<usize>,
    /// For an outside command, its peak memory.
    pub peak_bytes: Option<u64>,
}

/// The record of how a system's predictions were made.
#[derive(Clone, Debug)]
pub struct History {
    /// What it was allowed to learn from.
    pub modality: Modality,
    /// The learning curve and validation scores.
    pub training: Training,
    /// What it takes to repeat it.
    pub provenance: Provenance,
    /// For each test text, how an outside command's tokenisation differs. Other systems have none.
    pub extra_words: Vec<Option<ExtraWords>>,
    /// The trees that an outside command gave the test texts. Other systems have none.
    pub parses: Parses,
}
