//! The two steps of every system that is trained here: training, and prediction.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::{Goal, PlanError, Planner, Request, Route};
use crate::corpus::{BlindText, TrainingData};
use crate::dataset::{TrainingSet, TrainingSetError};
use crate::plan::{History, Inputs, Key, Measured, Place, Plan, Site, Step, StepError, StepId};
use crate::runtime::protocol::{MODEL, PREDICTIONS, TRAINING};
use crate::storage::{Digest, FileError, read_json, write_json};
use crate::submission::{Predictions, Training};
use crate::system::{System, predict};

/// How a model is trained and used.
pub(super) trait Learner: Debug + Send + Sync {
    fn revisions(&self) -> Revisions;

    fn place(&self) -> Place;

    /// Roughly the seconds that training on so many words takes.
    fn training_seconds(&self, words: f64) -> f64;

    /// Roughly the seconds that labelling so many words takes.
    fn prediction_seconds(&self, words: f64) -> f64;

    /// Leaves a model and its [`TRAINING`] in the site's folder.
    fn train(&self, request: &Request, data: &TrainingData, site: &Site) -> Result<(), StepError>;

    /// Leaves the [`PREDICTIONS`] of the site's input [`MODEL`] in its folder.
    fn predict(&self, request: &Request, texts: &[BlindText], site: &Site)
    -> Result<(), StepError>;
}

/// See [`Key::revision`]. A new one for training costs users their trained models.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Revisions {
    pub(super) training: u32,
    pub(super) prediction: u32,
}

impl Planner<'_> {
    /// Adds a learner's steps. Both read the `prepared` inputs.
    pub(super) fn learn(
        &mut self,
        request: &Request,
        learner: impl Learner + 'static,
        prepared: Inputs,
    ) -> Result<Route, PlanError> {
        self.learn_in_steps(request, learner, prepared, Plan::add)
    }

    /// The same, where `add_training` may put several steps in the place of the one that trains. It
    /// returns the step that holds the model.
    pub(super) fn learn_in_steps(
        &mut self,
        request: &Request,
        learner: impl Learner + 'static,
        prepared: Inputs,
        add_training: impl FnOnce(&mut Plan, Train) -> StepId,
    ) -> Result<Route, PlanError> {
        let set = self.training_set(request)?;
        // A network's epoch is chosen on them.
        let needs_validation = request.goal == Goal::Validation || learner.place() == Place::Worker;
        if needs_validation && set.data.validation.is_empty() {
            return Err(TrainingSetError::NoSentences("validation").into());
        }
        let shared =
            Arc::new(Shared { request: request.clone(), learner: Box::new(learner), prepared });
        let train = Train { shared: Arc::clone(&shared), set: Arc::clone(&set) };
        let model = add_training(&mut self.plan, train);
        let texts = match request.goal {
            Goal::Model => None,
            Goal::Validation => Some(Arc::from([BlindText::of(&set.data.validation)])),
            Goal::Test => Some(self.test_texts()?),
        };
        let end = texts.map_or(model, |texts| self.plan.add(Predict { shared, model, texts }));
        Ok(Route { end, training: Some((model, set)) })
    }
}

#[derive(Debug)]
struct Shared {
    request: Request,
    learner: Box<dyn Learner>,
    prepared: Inputs,
}

#[derive(Clone, Debug)]
pub(super) struct Train {
    shared: Arc<Shared>,
    set: Arc<TrainingSet>,
}

impl Train {
    pub(super) fn request(&self) -> &Request {
        &self.shared.request
    }

    pub(super) fn data(&self) -> &TrainingData {
        &self.set.data
    }
}

impl Step for Train {
    fn key(&self) -> Key {
        let mut settings = self.shared.request.settings.clone();
        if let Some(settings) = settings.as_object_mut() {
            settings.retain(|key, _| !matches!(key.as_str(), "prediction" | "reproduces"));
        }
        // Extra files count by their contents, not by their paths.
        if let Some(data) = settings["data"].as_object_mut() {
            data.shift_remove("extra");
        }
        let revision = self.shared.learner.revisions().training;
        Key { kind: "training", revision, data: self.set.digests.clone(), settings }
    }

    fn inputs(&self) -> Inputs {
        self.shared.prepared.clone()
    }

    fn label(&self) -> String {
        format!("training {}", self.shared.request.name)
    }

    fn place(&self) -> Place {
        self.shared.learner.place()
    }

    fn seconds(&self, _: &Plan) -> f64 {
        self.shared.learner.training_seconds(self.set.data.train.iter().flatten().count() as f64)
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        self.shared.learner.train(&self.shared.request, &self.set.data, site)?;
        let of_epochs = read_training(site.folder)?.seconds();
        Ok(Measured { seconds: (of_epochs > 0.0).then_some(of_epochs), ..Measured::default() })
    }

    fn describe(&self, folder: &Path, history: &mut History) -> Result<(), FileError> {
        history.training = read_training(folder)?;
        history.provenance.removed.clone_from(&self.set.removed);
        history.provenance.unchecked.clone_from(&self.set.unchecked);
        history.provenance.overlap.clone_from(&self.set.overlap);
        Ok(())
    }
}

#[derive(Debug)]
struct Predict {
    shared: Arc<Shared>,
    model: StepId,
    texts: Arc<[BlindText]>,
}

impl Step for Predict {
    fn key(&self) -> Key {
        Key {
            kind: "prediction",
            revision: self.shared.learner.revisions().prediction,
            data: BTreeMap::new(),
            settings: json!([self.shared.request.settings, Digest::of_json(&&*self.texts)]),
        }
    }

    fn inputs(&self) -> Inputs {
        [&[(MODEL, self.model)], &self.shared.prepared[..]].concat()
    }

    fn label(&self) -> String {
        format!("prediction {}", self.shared.request.name)
    }

    fn place(&self) -> Place {
        self.shared.learner.place()
    }

    fn seconds(&self, _: &Plan) -> f64 {
        let words = self.texts.iter().flat_map(BlindText::forms).count();
        self.shared.learner.prediction_seconds(words as f64)
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        self.shared.learner.predict(&self.shared.request, &self.texts, site)?;
        Ok(Measured::default())
    }
}

/// Has a system in this process label texts, and leaves its [`PREDICTIONS`] in the site's folder.
pub(super) fn write_predictions(
    system: &mut dyn System,
    texts: &[BlindText],
    site: &Site,
) -> Result<(), StepError> {
    write_draw(texts, site, |text| Ok(predict(system, text, NonZeroUsize::MAX)?))
}

/// As [`write_predictions`], with what `label` makes of each text.
pub(super) fn write_draw<T>(
    texts: &[T],
    site: &Site,
    mut label: impl FnMut(&T) -> Result<Predictions, StepError>,
) -> Result<(), StepError> {
    let mut draw = Vec::new();
    for text in texts {
        site.bar.set("labelling", draw.len() as u64, texts.len() as u64);
        draw.push(label(text)?);
    }
    Ok(write_json(&site.folder.join(PREDICTIONS), &[draw])?)
}

/// The course of the training that filled a folder.
pub fn read_training(folder: &Path) -> Result<Training, FileError> {
    read_json(&folder.join(TRAINING))
}

/// The predictions in a step's folder: for each draw, those for each text.
pub fn read_draws(folder: &Path) -> Result<Vec<Vec<Predictions>>, FileError> {
    read_json(&folder.join(PREDICTIONS))
}
