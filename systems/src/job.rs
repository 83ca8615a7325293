use std::path::Path;

use evalatin::recipe::Architecture;
use evalatin::run::protocol::{Event, Job, PREDICTIONS, TRAINING, Work};
use evalatin::storage::write_json;
use evalatin::system::predict;
use evalatin::vectors::Vectors;
use tch::Device;

use crate::Error;
use crate::bacon::{Model, Tagger};
use crate::train::{Report, train};

/// Carries out a job, and leaves its results in `folder`.
pub fn run_job(job: &Job, folder: &Path, report: Report) -> Result<(), Error> {
    let (Architecture::Bacon(bacon), [words, graphemes]) =
        (&job.settings.architecture, &job.vectors[..])
    else {
        return Err(Error::UnknownJob);
    };
    let (seed, device) = (job.settings.seed, job.gpu.map_or(Device::Cpu, Device::Cuda));
    let words = Vectors::load(words)?;
    match &job.work {
        Work::Train(data) => {
            let model =
                Model::new(&bacon.network, data, &words, &Vectors::load(graphemes)?, seed, device);
            let mut tagger = Tagger::with_fasttext(&model, &words);
            let training = train(&mut tagger, data, &bacon.schedule, seed, folder, report)?;
            model.save(folder)?;
            Ok(write_json(&folder.join(TRAINING), &training)?)
        }
        Work::Predict { model, texts } => {
            let (model, prediction) = (Model::load(model, device)?, &bacon.prediction);
            let mut draws = vec![Vec::new(); prediction.draws.get()];
            for (draw, predictions) in draws.iter_mut().enumerate() {
                let mut tagger = Tagger::for_draw(&model, prediction.unseen, &words, seed, draw);
                let stage = format!("draw {} of {}", draw + 1, prediction.draws);
                for (done, text) in (0..).zip(texts) {
                    report(Event::Progress {
                        stage: stage.clone(),
                        done,
                        total: texts.len() as u64,
                    })?;
                    predictions.push(predict(&mut tagger, text, prediction.n_best)?);
                }
            }
            Ok(write_json(&folder.join(PREDICTIONS), &draws)?)
        }
    }
}
