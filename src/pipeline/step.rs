//! Carries out one step of a plan.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::RunError;
use super::plan::{Action, Plan, Step};
use super::raw_corpus::{CORPUS, write_corpus, write_folded, write_lemma_list};
use crate::corpus::BlindText;
use crate::dataset::Dataset;
use crate::onnx::Onnx;
use crate::progress::Bar;
use crate::recipe::Recipe;
use crate::runtime::OnnxRuntime;
use crate::runtime::protocol::{Job, PREDICTIONS, TRAINING, Work, device_name};
use crate::runtime::{Seat, Worker};
use crate::storage::{At, CHECKPOINT, FileError, Lock, read_json, visible_files, write_json};
use crate::submission::{StepRecord, Training};
use crate::system::{Lookup, Outside, System, predict, validate, validate_withheld};

/// Written last, so a folder that has it is complete.
const DONE: &str = "done.json";
const LOOKUP: &str = "lookup.json";

/// What a step knows of itself.
#[derive(Default)]
struct Measured {
    /// For a resumable step, the time of all its attempts.
    seconds: Option<f64>,
    words: Option<usize>,
    peak_bytes: Option<u64>,
}

impl Step<'_> {
    pub(super) fn is_done(&self) -> bool {
        !matches!(self.action, Action::Command(..)) && self.has_result()
    }

    /// Whether it has run, even if that result would not be reused.
    pub(super) fn has_result(&self) -> bool {
        self.folder.join(DONE).is_file()
    }

    /// Removes a result that would not be reused, so that it cannot pass for that of the next run.
    pub(super) fn forget(&self) -> Result<(), FileError> {
        let file = self.folder.join(DONE);
        if self.has_result() && !self.is_done() { fs::remove_file(&file).at(file) } else { Ok(()) }
    }

    pub(super) fn record(&self) -> Result<StepRecord, FileError> {
        read_json(&self.folder.join(DONE))
    }

    /// The recipe, if this step runs in the worker.
    pub(super) fn neural_recipe(&self) -> Option<&Recipe> {
        match self.action {
            Action::Train(recipe, _) | Action::Predict(recipe, _) => Some(recipe),
            _ => None,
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
        let seat = worker.filter(|_| self.neural_recipe().is_some()).map(Worker::seat);
        let worker = seat.as_ref();
        let started = Instant::now();
        let measured = self.perform(&inputs, worker, dataset, &lock, &bar)?;
        let seconds = measured.seconds.unwrap_or(started.elapsed().as_secs_f64());
        let record = StepRecord {
            step: self.action.name().to_owned(),
            commit: worker.map_or(crate::COMMIT, |worker| worker.commit()).to_owned(),
            device: match self.action {
                Action::Command(..) => "unknown".to_owned(),
                _ => device_name(worker.and_then(Seat::gpu)),
            },
            seconds: (seconds * 10.0).round() / 10.0,
            words: measured.words,
            peak_bytes: measured.peak_bytes,
        };
        write_json(&self.folder.join(DONE), &record)?;
        for file in visible_files(&self.folder)?.iter().filter(|file| file.ends_with(CHECKPOINT)) {
            fs::remove_file(file).at(file)?;
        }
        bar.say(&format!("done in {:.0} s", record.seconds));
        Ok(())
    }

    fn perform(
        &self,
        inputs: &[PathBuf],
        worker: Option<&Seat>,
        dataset: &Dataset,
        lock: &Lock,
        bar: &Bar,
    ) -> Result<Measured, RunError> {
        let (folder, mut measured) = (&self.folder, Measured::default());
        let delegate = |worker: &Seat, recipe: &Recipe, inputs: &[PathBuf], work| {
            let (settings, inputs) = (recipe.settings.clone(), inputs.to_vec());
            worker.run(&Job { settings, gpu: worker.gpu(), inputs, work }, folder, lock, bar)
        };
        match (&self.action, worker) {
            (Action::Corpus(share), _) => {
                measured.words = Some(write_corpus(dataset, *share, folder, bar)?);
            }
            (Action::FoldedCorpus(settings), _) => {
                measured.words = Some(write_folded(dataset, settings, folder, bar)?);
            }
            (Action::LemmaList(source), _) => write_lemma_list(dataset, source, folder)?,
            (Action::Onnx(_, settings, file, texts), _) => {
                let engine = OnnxRuntime::find(&dataset.fetcher.cache)?.load()?;
                self.label(&mut Onnx::new(engine, file)?, texts, settings.n_best, bar)?;
            }
            (Action::Vectors(unit, settings), _) => {
                let path = inputs[0].join(CORPUS);
                let corpus = fs::read_to_string(&path).at(&path)?;
                let report = |epoch, done, total| {
                    let stage = format!("epoch {epoch} of {}", settings.epochs);
                    bar.set(&stage, done as u64, total as u64);
                };
                measured.seconds = Some(settings.train(&corpus, *unit, folder, report)?);
            }
            (Action::Train(recipe, set), Some(worker)) => {
                delegate(worker, recipe, inputs, Work::Train(set.data.clone()))?;
                measured.seconds = Some(training_in(folder)?.seconds());
            }
            (Action::Train(_, set), None) => {
                let mut lookup = Lookup::train(&set.data.train);
                let validation = validate(&mut lookup, &set.data.validation)?;
                let withheld = validate_withheld(&mut lookup, &set.data)?;
                let training = Training { validation, withheld, ..Training::default() };
                write_json(&folder.join(LOOKUP), &lookup)?;
                write_json(&folder.join(TRAINING), &training)?;
            }
            (Action::Predict(recipe, texts), Some(worker)) => {
                let work = Work::Predict { model: inputs[0].clone(), texts: texts.to_vec() };
                delegate(worker, recipe, &inputs[1..], work)?;
            }
            (Action::Predict(_, texts), None) => {
                let mut lookup: Lookup = read_json(&inputs[0].join(LOOKUP))?;
                self.label(&mut lookup, texts, NonZeroUsize::MAX, bar)?;
            }
            (Action::Command(recipe, command, texts), _) => {
                let mut outside = Outside::new(command, &recipe.folder, recipe.settings.seed);
                self.label(&mut outside, texts, NonZeroUsize::MAX, bar)?;
                measured.peak_bytes = Some(outside.peak_bytes);
            }
        }
        Ok(measured)
    }

    /// For a system that runs in this process.
    fn label(
        &self,
        system: &mut dyn System,
        texts: &[BlindText],
        n_best: NonZeroUsize,
        bar: &Bar,
    ) -> Result<(), RunError> {
        let mut draw = Vec::new();
        for text in texts {
            bar.set("labelling", draw.len() as u64, texts.len() as u64);
            draw.push(predict(system, text, n_best)?);
        }
        Ok(write_json(&self.folder.join(PREDICTIONS), &[draw])?)
    }
}

/// The course of the training that filled a folder.
pub(super) fn training_in(folder: &Path) -> Result<Training, FileError> {
    read_json(&folder.join(TRAINING))
}
