//! Carries out one step of a plan.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::RunError;
use super::plan::{Action, Plan, Step};
use super::protocol::{Job, PREDICTIONS, TRAINING, Work, device_name};
use super::raw_corpus::write_corpus;
use super::worker::Worker;
use crate::corpus::TrainingData;
use crate::progress::Bar;
use crate::recipe::Recipe;
use crate::storage::{At, FileError, Lock, read_json, write_json};
use crate::submission::{StepRecord, Training};
use crate::system::{Lookup, predict, validate};
use crate::task::Dataset;
use crate::vectors::SkipGram;

/// Written last, so a folder that has it is complete.
const DONE: &str = "done.json";
const CORPUS: &str = "corpus.txt";
const LOOKUP: &str = "lookup.json";

impl Step<'_> {
    pub(super) fn is_done(&self) -> bool {
        self.folder.join(DONE).is_file()
    }

    pub(super) fn record(&self) -> Result<StepRecord, FileError> {
        read_json(&self.folder.join(DONE))
    }

    /// The recipe, if this step runs in the worker.
    pub(super) fn neural_recipe(&self) -> Option<&Recipe> {
        match self.action {
            Action::Train(recipe) | Action::Predict(recipe, _) => Some(recipe),
            Action::Corpus(_) | Action::Vectors(..) => None,
        }
        .filter(|recipe| recipe.settings.architecture.needs_libtorch())
    }

    /// Completes the step's folder, unless that has been done.
    pub(super) fn run(
        &self,
        plan: &Plan,
        dataset: &Dataset,
        worker: Option<&Worker>,
    ) -> Result<(), RunError> {
        let bar = dataset.fetcher.progress.bar(&self.action.label());
        let lock = Lock::acquire(&self.folder, || {
            bar.say("waiting for another run that is doing this step")
        })?;
        if self.is_done() {
            bar.say("reused");
            return Ok(());
        }
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        let inputs: Vec<_> =
            self.needs.iter().map(|&need| plan.steps[need].folder.clone()).collect();
        let worker = worker.filter(|_| self.neural_recipe().is_some());
        let started = Instant::now();
        let seconds = self.perform(&inputs, dataset, worker, &lock, &bar)?;
        let record = StepRecord {
            step: self.action.name().to_owned(),
            commit: worker.map_or(crate::COMMIT, |worker| &worker.commit).to_owned(),
            device: device_name(worker.and_then(|worker| worker.gpu)),
            seconds: (seconds.unwrap_or(started.elapsed().as_secs_f64()) * 10.0).round() / 10.0,
        };
        write_json(&self.folder.join(DONE), &record)?;
        if let Action::Vectors(..) = self.action {
            SkipGram::discard_checkpoint(&self.folder)?;
        }
        bar.say(&format!("done in {:.0} s", record.seconds));
        Ok(())
    }

    /// Returns the seconds that a resumable step took over all its attempts.
    fn perform(
        &self,
        inputs: &[PathBuf],
        dataset: &Dataset,
        worker: Option<&Worker>,
        lock: &Lock,
        bar: &Bar,
    ) -> Result<Option<f64>, RunError> {
        let folder = &self.folder;
        let delegate = |worker: &Worker, recipe: &Recipe, vectors: &[PathBuf], work| {
            let job = Job {
                settings: recipe.settings.clone(),
                gpu: worker.gpu,
                vectors: vectors.to_vec(),
                work,
            };
            worker.run(&job, folder, lock, bar)
        };
        match (&self.action, worker) {
            (Action::Corpus(share), _) => {
                let words = write_corpus(dataset, *share, &folder.join(CORPUS), bar)?;
                bar.say(&format!("{words} words"));
            }
            (Action::Vectors(unit, settings), _) => {
                let corpus = inputs[0].join(CORPUS);
                let report = |epoch, done, total| {
                    bar.set(
                        &format!("epoch {epoch} of {}", settings.epochs),
                        done as u64,
                        total as u64,
                    );
                };
                return Ok(Some(settings.train(
                    &fs::read_to_string(&corpus).at(&corpus)?,
                    *unit,
                    folder,
                    report,
                )?));
            }
            (Action::Train(recipe), Some(worker)) => {
                delegate(worker, recipe, inputs, Work::Train(training_data(recipe, dataset)?))?;
                return Ok(Some(
                    training_in(folder)?.epochs.iter().map(|epoch| epoch.seconds).sum(),
                ));
            }
            (Action::Train(recipe), None) => {
                let data = training_data(recipe, dataset)?;
                let mut lookup = Lookup::train(&data.train);
                let validation = validate(&mut lookup, &data.validation)?;
                write_json(&folder.join(LOOKUP), &lookup)?;
                write_json(
                    &folder.join(TRAINING),
                    &Training { validation, ..Training::default() },
                )?;
            }
            (Action::Predict(recipe, texts), Some(worker)) => {
                let work = Work::Predict { model: inputs[0].clone(), texts: texts.to_vec() };
                delegate(worker, recipe, &inputs[1..], work)?;
            }
            (Action::Predict(_, texts), None) => {
                let mut lookup: Lookup = read_json(&inputs[0].join(LOOKUP))?;
                let draw = texts.iter().map(|text| predict(&mut lookup, text, NonZeroUsize::MIN));
                write_json(&folder.join(PREDICTIONS), &[draw.collect::<Result<Vec<_>, _>>()?])?;
            }
        }
        Ok(None)
    }
}

/// The course of the training that filled a folder.
pub(super) fn training_in(folder: &Path) -> Result<Training, FileError> {
    read_json(&folder.join(TRAINING))
}

/// The sentences that a recipe learns from and is validated on.
pub(super) fn training_data(recipe: &Recipe, dataset: &Dataset) -> Result<TrainingData, RunError> {
    let settings = &recipe.settings;
    let data = TrainingData::divide(
        dataset.training()?,
        settings.data.share.get(),
        settings.data.validation.get(),
    );
    let lacks = |part| Err(RunError::NoSentences { recipe: recipe.name.clone(), part });
    if data.train.is_empty() {
        lacks("training")
    } else if data.validation.is_empty() && settings.architecture.needs_libtorch() {
        lacks("validation")
    } else {
        Ok(data)
    }
}
