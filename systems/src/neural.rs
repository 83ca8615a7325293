//! What the worker must know of an architecture.

use std::num::NonZeroUsize;
use std::path::Path;

use evalatin::architecture::network::Schedule;
use evalatin::corpus::{BlindText, Task, TrainingData};
use evalatin::runtime::Backend;
use evalatin::runtime::protocol::{Event, Folders};
use evalatin::submission::{Predictions, Training};
use evalatin::system::{System, predict};

use crate::Error;
use crate::train::{Report, Trainable, train};

/// An architecture with a network. Its settings implement this.
pub(crate) trait Neural {
    /// Leaves a trained model in the assignment's folder.
    fn train(&self, data: &TrainingData, assignment: &mut Assignment) -> Result<Training, Error>;

    /// For each draw, what the model among the assignment's inputs makes of each text.
    fn predict(
        &self,
        texts: &[BlindText],
        assignment: &mut Assignment,
    ) -> Result<Vec<Vec<Predictions>>, Error>;
}

/// What a job has to hand.
pub(crate) struct Assignment<'a> {
    pub(crate) seed: u64,
    /// In a system with a model for each task, the task whose model is to be trained.
    pub(crate) task: Option<Task>,
    pub(crate) backend: Backend,
    pub(crate) inputs: &'a Folders,
    pub(crate) folder: &'a Path,
    pub(crate) report: Report<'a>,
}

impl Assignment<'_> {
    /// Trains a system, with its checkpoints in the job's folder.
    pub(crate) fn fit(
        &mut self,
        system: &mut impl Trainable,
        data: &TrainingData,
        schedule: &Schedule,
    ) -> Result<Training, Error> {
        train(system, data, schedule, self.seed, self.folder, self.report)
    }

    /// Labels the texts with one draw of a system.
    pub(crate) fn label(
        &mut self,
        system: &mut dyn System,
        texts: &[BlindText],
        n_best: NonZeroUsize,
    ) -> Result<Vec<Predictions>, Error> {
        let total = texts.len() as u64;
        let label = |(done, text)| {
            (self.report)(Event::Progress { stage: "labelling".into(), done, total })?;
            Ok(predict(system, text, n_best)?)
        };
        (0..).zip(texts).map(label).collect()
    }
}
