//! Training as three steps: one for each task's model, which can run side by side, and one that
//! gathers the two.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::json;

use super::TASKS;
use crate::architecture::learner::{Train, read_training};
use crate::corpus::Task;
use crate::plan::{History, Inputs, Key, Measured, Place, Plan, Site, Step, StepError, StepId};
use crate::runtime::protocol::{TRAINING, Work};
use crate::storage::{At, DESCRIPTION, FileError, WEIGHTS, write_json};
use crate::submission::Training;

/// Adds the steps that do the work of `whole`, and returns the last.
pub(super) fn add(plan: &mut Plan, whole: Train) -> StepId {
    let train = |task: Task| (task.column(), plan.add(TrainTask { whole: whole.clone(), task }));
    let models = TASKS.map(train).into();
    plan.add(Gather { whole, models })
}

#[derive(Debug)]
struct TrainTask {
    whole: Train,
    task: Task,
}

impl Step for TrainTask {
    fn key(&self) -> Key {
        let key = self.whole.key();
        Key { settings: json!([key.settings, self.task]), ..key }
    }

    fn label(&self) -> String {
        format!("{} ({})", self.whole.label(), self.task)
    }

    fn place(&self) -> Place {
        Place::Worker
    }

    fn seconds(&self, plan: &Plan) -> f64 {
        self.whole.seconds(plan) / TASKS.len() as f64
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        let work = Work::TrainTask(self.task, self.whole.data().clone());
        site.delegate(&self.whole.request().settings, work)?;
        let seconds = read_training(site.folder)?.seconds();
        Ok(Measured { seconds: Some(seconds), ..Measured::default() })
    }
}

/// Makes the folder of the whole system, which has a folder for each task's model.
#[derive(Debug)]
struct Gather {
    whole: Train,
    models: Inputs,
}

impl Step for Gather {
    fn key(&self) -> Key {
        Key { kind: "models", ..self.whole.key() }
    }

    fn inputs(&self) -> Inputs {
        self.models.clone()
    }

    fn label(&self) -> String {
        format!("gathering the models of {}", self.whole.request().name)
    }

    fn seconds(&self, _: &Plan) -> f64 {
        1.0
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        let mut trainings = BTreeMap::new();
        for task in TASKS {
            let trained = site.inputs.get(task.column())?;
            let folder = &site.folder.join(task.to_string());
            fs::create_dir_all(folder).at(folder)?;
            for file in [DESCRIPTION, WEIGHTS] {
                fs::copy(trained.join(file), folder.join(file)).at(folder)?;
            }
            trainings.insert(task, read_training(trained)?);
        }
        write_json(&site.folder.join(TRAINING), &Training::of_models(trainings))?;
        Ok(Measured::default())
    }

    fn describe(&self, folder: &Path, history: &mut History) -> Result<(), FileError> {
        self.whole.describe(folder, history)
    }
}
