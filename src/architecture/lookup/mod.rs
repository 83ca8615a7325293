//! The baseline that gives each form its most frequent labels.

mod system;

use serde::{Deserialize, Serialize};

pub use self::system::Lookup;
use super::learner::{Learner, Revisions, write_predictions};
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::{BlindText, Task, TrainingData};
use crate::dataset::DataSettings;
use crate::plan::{Inputs, Place, Site, StepError};
use crate::runtime::protocol::{MODEL, TRAINING};
use crate::storage::{read_json, write_json};
use crate::submission::{Modality, Training};
use crate::system::{validate, validate_withheld};

const FILE: &str = "lookup.json";

/// It has no settings. The braces make serde refuse unknown keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookupSettings {}

impl Design for LookupSettings {
    fn tasks(&self) -> Option<&[Task]> {
        Some(system::TASKS)
    }

    fn modality(&self, data: &DataSettings) -> Modality {
        Modality::of(data)
    }

    /// Nothing in it is random, but a run of all systems under one seed should not fail for it.
    fn takes_seed(&self) -> bool {
        true
    }

    fn fault(&self) -> Option<String> {
        None
    }

    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError> {
        planner.learn(request, self.clone(), Inputs::new())
    }

    fn export(&self) -> Option<&dyn Export> {
        None
    }
}

impl Learner for LookupSettings {
    fn revisions(&self) -> Revisions {
        Revisions { training: 1, prediction: 1 }
    }

    fn place(&self) -> Place {
        Place::Harness
    }

    fn training_seconds(&self, _: f64) -> f64 {
        1.0
    }

    fn prediction_seconds(&self, _: f64) -> f64 {
        1.0
    }

    fn train(&self, _: &Request, data: &TrainingData, site: &Site) -> Result<(), StepError> {
        let mut lookup = Lookup::train(&data.train);
        let validation = validate(&mut lookup, &data.validation)?;
        let withheld = validate_withheld(&mut lookup, data)?;
        let training = Training { validation, withheld, ..Training::default() };
        write_json(&site.folder.join(FILE), &lookup)?;
        Ok(write_json(&site.folder.join(TRAINING), &training)?)
    }

    fn predict(&self, _: &Request, texts: &[BlindText], site: &Site) -> Result<(), StepError> {
        let mut lookup: Lookup = read_json(&site.inputs.get(MODEL)?.join(FILE))?;
        write_predictions(&mut lookup, texts, site)
    }
}
