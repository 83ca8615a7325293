//! A file from `evalatin export-model` as a system.

mod learnt;
mod system;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::system::Onnx;
use super::learner::write_draw;
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::{Conventions, Task};
use crate::dataset::{DataError, DataSettings, Dataset};
use crate::onnx::ModelFile;
use crate::plan::{History, Key, Measured, Plan, Site, Step, StepError};
use crate::runtime::OnnxRuntime;
use crate::storage::{Digest, FileError};
use crate::submission::{Modality, Provenance};
use crate::system::{TreebankText, predict_with_rules};

/// See [`Key::revision`].
const REVISION: u32 = 3;

const MAY_KNOW_VALIDATION: &str = "its model may have learnt the validation sentences, because it was trained for another task or held out other sentences; use a model of this task";

/// The settings of a recipe that names a model file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exported {
    /// Which that is.
    pub onnx: OnnxSettings,
}

/// An exported model, and how it is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OnnxSettings {
    /// Its file, relative to the recipe. Without one, the model that is built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<PathBuf>,
    /// The most hypotheses that are stored for a word.
    #[serde(default = "only_the_best")]
    pub n_best: NonZeroUsize,
}

fn only_the_best() -> NonZeroUsize {
    NonZeroUsize::MIN
}

impl Design for Exported {
    fn tasks(&self) -> Option<&[Task]> {
        None
    }

    /// It turns out closed if its file says so of this very task.
    fn modality(&self, _: &DataSettings) -> Modality {
        Modality::Open
    }

    fn takes_seed(&self) -> bool {
        false
    }

    fn fault(&self) -> Option<String> {
        None
    }

    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError> {
        planner.test_texts_only(request, "an exported model")?;
        let dataset = planner.dataset;
        let open = |path| ModelFile::open(&request.folder.join(path));
        let file = self.onnx.model.as_ref().map_or_else(planner.shipped, open);
        let file = file.map_err(|cause| PlanError::Refused(cause.into()))?;
        let training = dataset.manifest.training_digest().map_err(DataError::from)?;
        let provenance = &file.card.provenance;
        let is_of_this_task = provenance.data.get("training") == Some(&training);
        // The validation sentences are scattered, so the guard, which looks for passages, cannot
        // tell whether a model of another task has learnt them. Tasks do share training texts.
        let data = DataSettings::deserialize(&provenance.settings["data"]);
        let held_them_out =
            is_of_this_task && data.is_ok_and(|data| data.holds_out_the_validation_split());
        if dataset.manifest.is_validation() && !held_them_out {
            return Err(PlanError::Refused(MAY_KNOW_VALIDATION.into()));
        }
        let texts = dataset.all_blind()?;
        let findings = learnt::check(&file, &texts, planner, &request.folder)
            .map_err(|cause| PlanError::Refused(cause.into()))?;
        let step = RunModel {
            name: request.name.clone(),
            is_of_this_task,
            file,
            n_best: self.onnx.n_best,
            conventions: dataset.manifest.conventions,
            texts: texts.iter().map(|(_, text)| TreebankText::of(text)).collect(),
            findings,
        };
        Ok(Route { end: planner.plan.add(step), training: None })
    }

    fn export(&self) -> Option<&dyn Export> {
        None
    }
}

#[derive(Debug)]
struct RunModel {
    name: String,
    file: ModelFile,
    /// Whether the task's training set is the one that it learnt from.
    is_of_this_task: bool,
    n_best: NonZeroUsize,
    conventions: Conventions,
    texts: Vec<TreebankText>,
    findings: learnt::Findings,
}

impl Step for RunModel {
    fn key(&self) -> Key {
        let data = BTreeMap::from([("model".to_owned(), self.file.digest.clone())]);
        let mut settings = vec![json!(self.n_best), json!(Digest::of_json(&self.texts))];
        settings.extend((!self.conventions.is_default()).then(|| json!(self.conventions)));
        Key { kind: "onnx", revision: REVISION, data, settings: settings.into() }
    }

    fn label(&self) -> String {
        format!("onnx {}", self.name)
    }

    /// The built-in model on the texts of 2020.
    fn seconds(&self, _: &Plan) -> f64 {
        5.0
    }

    fn check(&self, dataset: &Dataset) -> Result<(), StepError> {
        OnnxRuntime::find(&dataset.fetcher.cache)?.load()?;
        Ok(())
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        let engine = OnnxRuntime::find(&site.dataset.fetcher.cache)?.load()?;
        let mut system = Onnx::new(engine, &self.file)?;
        system.conventions = self.conventions;
        write_draw(&self.texts, site, |text| {
            Ok(predict_with_rules(&mut system, text, self.n_best)?)
        })?;
        Ok(Measured::default())
    }

    fn describe(&self, _: &Path, history: &mut History) -> Result<(), FileError> {
        let card = &self.file.card;
        let Provenance { data, removed, unchecked, overlap, steps, .. } = card.provenance.clone();
        let learnt::Findings { cautions, overlap: found } = self.findings.clone();
        // The card's overlap is with the test texts of the task that the model was trained for.
        let overlap = found.or(self.is_of_this_task.then_some(overlap)).unwrap_or_default();
        let blank = history.provenance.clone();
        history.provenance =
            Provenance { data, removed, unchecked, overlap, steps, cautions, ..blank };
        history.training = card.training.clone();
        if self.is_of_this_task {
            history.modality = card.modality;
        }
        Ok(())
    }
}
