use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::Path;

use serde_json::Value;

use super::Plan;
use crate::dataset::Dataset;
use crate::progress::Bar;
use crate::runtime::Seat;
use crate::runtime::protocol::{Folders, Job, Work};
use crate::score::ExtraWords;
use crate::storage::{Digest, FileError, Lock};
use crate::submission::{Modality, Parses, Provenance, Training};

/// A step's position in its plan.
pub type StepId = usize;

/// The steps whose results one reads, each under the name by which it asks for that folder.
pub type Inputs = Vec<(&'static str, StepId)>;

/// Why a step failed. Each kind of step has errors of its own, and the plan only passes them on.
pub type StepError = Box<dyn std::error::Error + Send + Sync>;

/// A piece of work whose result is a folder.
pub trait Step: Debug + Send + Sync {
    /// All that decides its result, beside its inputs.
    fn key(&self) -> Key;

    /// The steps that it reads.
    fn inputs(&self) -> Inputs {
        Inputs::new()
    }

    /// What progress and errors call it.
    fn label(&self) -> String;

    /// Where it runs.
    fn place(&self) -> Place {
        Place::Harness
    }

    /// Roughly how long it takes on one core of an AMD EPYC (Zen 3).
    fn seconds(&self, plan: &Plan) -> f64;

    /// Finds what would stop it, before any step of the plan has started.
    fn check(&self, _dataset: &Dataset) -> Result<(), StepError> {
        Ok(())
    }

    /// Fills its folder, or goes on from a checkpoint there.
    fn run(&self, site: &Site) -> Result<Measured, StepError>;

    /// Adds what a record should say of it, once it has filled `folder`.
    fn describe(&self, _folder: &Path, _history: &mut History) -> Result<(), FileError> {
        Ok(())
    }
}

/// What a step's result depends on, beside its inputs.
#[derive(Clone, Debug)]
pub struct Key {
    /// The kind of step. It starts the folder's name.
    pub kind: &'static str,
    /// Rises whenever the code gives another result, so that no cache serves the old one.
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

/// What a running step has to hand.
#[derive(Debug)]
pub struct Site<'a> {
    /// The folder to fill.
    pub folder: &'a Path,
    /// The folders of its inputs.
    pub inputs: Folders,
    /// The task's data.
    pub dataset: &'a Dataset,
    /// Takes its progress.
    pub bar: &'a Bar<'a>,
    pub(super) worker: Option<&'a Seat<'a>>,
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

/// What a step has found out about itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measured {
    /// For a step that resumes, the time of all its attempts.
    pub seconds: Option<f64>,
    /// For a corpus, its words.
    pub words: Option<usize>,
    /// For an outside command, its peak memory.
    pub peak_bytes: Option<u64>,
}

/// How a result came about.
#[derive(Clone, Debug)]
pub struct History {
    /// What it was allowed to learn from.
    pub modality: Modality,
    /// The course of its training.
    pub training: Training,
    /// What it takes to repeat it.
    pub provenance: Provenance,
    /// For each test text, how an outside command's tokenisation differs. Other systems have none.
    pub extra_words: Vec<Option<ExtraWords>>,
    /// The trees that an outside command gave the test texts. Other systems have none.
    pub parses: Parses,
}
