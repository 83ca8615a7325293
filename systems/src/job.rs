use std::path::Path;

use evalatin::recipe::{Architecture, Settings};
use evalatin::runtime::protocol::{Job, PREDICTIONS, TRAINING, Work};
use evalatin::storage::write_json;
use serde::Deserialize;

use crate::Error;
use crate::neural::{Assignment, Neural};
use crate::train::Report;

/// Carries out a job, and leaves its results in `folder`.
pub fn run_job(job: &Job, folder: &Path, report: Report) -> Result<(), Error> {
    let settings = Settings::deserialize(&job.settings).map_err(|_| Error::UnknownJob)?;
    let neural = neural(&settings.architecture).ok_or(Error::UnknownJob)?;
    let assignment = &mut Assignment {
        seed: settings.seed,
        task: if let Work::TrainTask(task, _) = job.work { Some(task) } else { None },
        backend: job.backend,
        inputs: &job.inputs,
        folder,
        report,
    };
    Ok(match &job.work {
        Work::Train(data) | Work::TrainTask(_, data) => {
            write_json(&folder.join(TRAINING), &neural.train(data, assignment)?)
        }
        Work::Predict(texts) => {
            write_json(&folder.join(PREDICTIONS), &neural.predict(texts, assignment)?)
        }
    }?)
}

/// It has no catch-all arm, so that a new architecture must say whether it has a network.
fn neural(architecture: &Architecture) -> Option<&dyn Neural> {
    match architecture {
        Architecture::Bacon(settings) => Some(&**settings),
        Architecture::Transducer(settings) => Some(&**settings),
        Architecture::Nmt(settings) => Some(&**settings),
        Architecture::Joint(settings) => Some(&**settings),
        Architecture::Lookup(_)
        | Architecture::Onnx(_)
        | Architecture::Ensemble(_)
        | Architecture::Command(_) => None,
    }
}
