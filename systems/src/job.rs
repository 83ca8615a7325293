use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use evalatin::corpus::{BlindText, Task, TrainingData};
use evalatin::joint::{Evidence, Lexicon};
use evalatin::recipe::{Architecture, BaconPrediction, Nmt};
use evalatin::runtime::protocol::{Event, Job, PREDICTIONS, TRAINING, Work};
use evalatin::storage::{At, write_json};
use evalatin::submission::Training;
use evalatin::system::{System, predict};
use evalatin::vectors::Vectors;
use tch::Device;

use crate::train::{Report, train};
use crate::{Error, bacon, joint, nmt, transducer};

/// Carries out a job, and leaves its results in `folder`.
pub fn run_job(job: &Job, folder: &Path, report: Report) -> Result<(), Error> {
    let (seed, device) = (job.settings.seed, job.gpu.map_or(Device::Cpu, Device::Cuda));
    let training = match (&job.settings.architecture, &job.inputs[..], &job.work) {
        (Architecture::Bacon(settings), [words, graphemes], Work::Train(data)) => {
            let (words, graphemes) = (&Vectors::load(words)?, &Vectors::load(graphemes)?);
            let model = bacon::Model::new(&settings.network, data, words, graphemes, seed, device);
            let mut tagger = bacon::Tagger::with_fasttext(&model, words);
            let training = train(&mut tagger, data, &settings.schedule, seed, folder, report)?;
            model.save(folder)?;
            training
        }
        (Architecture::Bacon(settings), [words, _], Work::Predict { model, texts }) => {
            let (model, words) = (bacon::Model::load(model, device)?, &Vectors::load(words)?);
            let BaconPrediction { unseen, draws, n_best } = settings.prediction;
            let draw = |draw| bacon::Tagger::for_draw(&model, unseen, words, seed, draw);
            return label((0..draws.get()).map(draw).collect(), texts, n_best, folder, report);
        }
        (Architecture::Joint(settings), [corpus, vectors, list @ ..], Work::Train(data)) => {
            let evidence = Evidence::load(corpus, vectors, list.first().map(PathBuf::as_path))?;
            let lexicon = Lexicon::new(&settings.lexicon, data, evidence);
            let model = &joint::Model::new(&settings.network, lexicon, seed, device);
            let mut tagger = joint::Tagger { model, training: &settings.training };
            let training = train(&mut tagger, data, &settings.schedule, seed, folder, report)?;
            model.save(folder)?;
            training
        }
        (Architecture::Joint(settings), _, Work::Predict { model, texts }) => {
            let model = &joint::Model::load(model, device)?;
            let tagger = joint::Tagger { model, training: &settings.training };
            return label(vec![tagger], texts, settings.prediction.n_best, folder, report);
        }
        (Architecture::Transducer(settings), [], Work::Train(data)) => {
            let model = transducer::Model::new(&settings.network, data, seed, device);
            let mut greedy = transducer::Analyser { model: &model, beam: NonZeroUsize::MIN };
            let training = train(&mut greedy, data, &settings.schedule, seed, folder, report)?;
            model.save(folder)?;
            training
        }
        (Architecture::Transducer(settings), [], Work::Predict { model, texts }) => {
            let (model, prediction) =
                (&transducer::Model::load(model, device)?, &settings.prediction);
            let analyser = transducer::Analyser { model, beam: prediction.beam };
            return label(vec![analyser], texts, prediction.n_best, folder, report);
        }
        (Architecture::Nmt(settings), [], Work::Train(data)) => {
            train_nmt(settings, data, seed, device, folder, report)?
        }
        (Architecture::Nmt(settings), [], Work::Predict { model, texts }) => {
            let [lemmas, tags] =
                Task::ALL.map(|task| nmt::Model::load(&model.join(task.to_string()), device));
            let models = [lemmas?, tags?];
            let [lemmas, tags] = models
                .each_ref()
                .map(|model| nmt::Translator { model, beam: settings.prediction.beam });
            let pair = nmt::Pair { lemmas, tags };
            return label(vec![pair], texts, settings.prediction.n_best, folder, report);
        }
        _ => return Err(Error::UnknownJob),
    };
    Ok(write_json(&folder.join(TRAINING), &training)?)
}

/// Trains a model for each task, in a folder that is named after the task.
fn train_nmt(
    settings: &Nmt,
    data: &TrainingData,
    seed: u64,
    device: Device,
    folder: &Path,
    report: Report,
) -> Result<Training, Error> {
    let (pieces, mut models) =
        (nmt::Pieces::learn(&data.train, settings.network.pieces)?, BTreeMap::new());
    for task in Task::ALL {
        let folder = &folder.join(task.to_string());
        fs::create_dir_all(folder).at(folder)?;
        report(Event::Note(format!("starting on the {task} model")))?;
        let model =
            &nmt::Model::new(&settings.network, task, pieces.clone(), &data.train, seed, device);
        let mut greedy = nmt::Translator { model, beam: NonZeroUsize::MIN };
        let schedule = &settings.schedule_for(task);
        models.insert(task, train(&mut greedy, data, schedule, seed, folder, report)?);
        model.save(folder)?;
    }
    Ok(Training::of_models(models))
}

/// Labels the texts with each draw of a system.
fn label(
    mut draws: Vec<impl System>,
    texts: &[BlindText],
    n_best: NonZeroUsize,
    folder: &Path,
    report: Report,
) -> Result<(), Error> {
    let (mut predictions, total) = (Vec::new(), (draws.len() * texts.len()) as u64);
    for system in &mut draws {
        for text in texts {
            report(Event::Progress {
                stage: "labelling".into(),
                done: predictions.len() as u64,
                total,
            })?;
            predictions.push(predict(system, text, n_best)?);
        }
    }
    let by_draw: Vec<_> = predictions.chunks(texts.len()).collect();
    Ok(write_json(&folder.join(PREDICTIONS), &by_draw)?)
}
