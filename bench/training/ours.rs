//! Our side of the training benchmark; `compare.py` runs it.
//!
//! Usage: `training-step FOLDER RECIPE STEPS [KEY=VALUE…]`
//!
//! Leaves in the folder the untrained model, the batches, and the first batch's gradients. Prints
//! that batch's loss, and the CPU time of a training step on each of the others.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use cpu_time::ProcessTime;
use evalatin::corpus::{Task, TrainingData};
use evalatin::progress::Progress;
use evalatin::random::stream;
use evalatin::recipe::{Architecture, Recipe, Schedule, Size};
use evalatin::storage::{Cache, write_json};
use evalatin::task::{Dataset, Fetcher, Manifest};
use evalatin::vectors::{SkipGram, Unit, Vectors, graphemes};
use evalatin_systems::nn::{Mode, Tensors};
use evalatin_systems::train::{Optimiser, Trainable, Update, batches};
use evalatin_systems::{bacon, nmt, transducer};
use serde::Serialize;
use serde_json::json;
use tch::{Device, Kind, Tensor};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [folder, recipe, steps, overrides @ ..] = &arguments[..] else {
        return Err("usage: training-step FOLDER RECIPE STEPS [KEY=VALUE…]".into());
    };
    let (folder, steps) = (Path::new(folder), steps.parse()?);
    let overrides = overrides.iter().map(|set| Ok(set.parse()?)).collect::<Result<Vec<_>>>()?;
    let recipes = Recipe::with_overrides(&[Recipe::find(recipe, Size::Full)?], &overrides)?;
    let settings = &recipes[0].settings;
    let dataset = Dataset {
        manifest: Manifest::find(Manifest::EVALATIN_2020.as_ref())?,
        fetcher: Fetcher::from_env(Cache::from_env()?, Progress::stderr()),
    };
    let data = &settings.data.divide(dataset.training()?);
    match &settings.architecture {
        Architecture::Bacon(bacon) => {
            let words = &vectors(&bacon.word_vectors, Unit::Word, data, &folder.join("words"))?;
            let letters =
                &vectors(&bacon.grapheme_vectors, Unit::Grapheme, data, &folder.join("graphemes"))?;
            let model = bacon::Model::new(&bacon.network, data, words, letters, 1, Device::Cpu);
            model.save(folder)?;
            let tagger = bacon::Tagger::with_fasttext(&model, words);
            measure(&tagger, data, &bacon.schedule, steps, folder)
        }
        Architecture::Transducer(settings) => {
            let model = &transducer::Model::new(&settings.network, data, 1, Device::Cpu);
            model.save(folder)?;
            let analyser = transducer::Analyser { model, beam: 1.try_into()? };
            measure(&analyser, data, &settings.schedule, steps, folder)
        }
        Architecture::Nmt(settings) => {
            let pieces = nmt::Pieces::learn(&data.train, settings.network.pieces)?;
            let model = &nmt::Model::new(
                &settings.network,
                Task::Lemma,
                pieces,
                &data.train,
                1,
                Device::Cpu,
            );
            model.save(folder)?;
            let translator = nmt::Translator { model, beam: 1.try_into()? };
            measure(&translator, data, &settings.schedule, steps, folder)
        }
        _ => Err(format!("{recipe} has no network").into()),
    }
}

/// A step costs the same whatever the vectors hold, so a few sentences stand in for the corpus.
fn vectors(settings: &SkipGram, unit: Unit, data: &TrainingData, folder: &Path) -> Result<Vectors> {
    let mut corpus = String::new();
    for sentence in data.train.iter().take(200) {
        let keys: Vec<_> = sentence.iter().map(|word| graphemes::key(&word.form)).collect();
        corpus += &(keys.join(" ") + "\n");
    }
    fs::create_dir_all(folder)?;
    settings.train(&corpus, unit, folder, |_, _, _| ())?;
    Ok(Vectors::load(folder)?)
}

fn measure<T: Trainable<Example: Serialize>>(
    system: &T,
    data: &TrainingData,
    schedule: &Schedule,
    steps: usize,
    folder: &Path,
) -> Result {
    let (examples, weights) = (system.examples(&data.train), &system.parameters().tensors);
    let mut batches = batches::<T>(&examples, schedule, &mut stream(1, 1));
    batches.truncate(steps + 1);
    let job =
        json!({ "schedule": schedule, "graphemes": graphemes::INVENTORY, "batches": batches });
    write_json(&folder.join("batches.json"), &job)?;

    let loss = system.loss(&batches[0], Mode::Evaluate);
    let gradients =
        Tensor::run_backward(&[&loss], &Vec::from_iter(weights.0.values()), false, false);
    let dense = gradients.iter().map(|gradient| gradient.to_dense(None, false).contiguous());
    Tensors(weights.0.keys().cloned().zip(dense).collect())
        .save(&folder.join("gradients.safetensors"))?;

    let (mut optimiser, mode) =
        (Optimiser::new(weights), Mode::training(schedule.precision, Device::Cpu));
    let update = Update { kind: schedule.optimiser, rate: schedule.rate(0.0), clip: schedule.clip };
    let mut step = |batch: &Vec<_>| optimiser.step(weights, &system.loss(batch, mode), update);
    step(&batches[0]);
    let started = ProcessTime::now();
    batches[1..].iter().for_each(step);
    let (seconds, bf16) = (started.elapsed().as_secs_f64(), mode.kind() == Kind::BFloat16);
    println!("{}", json!({ "loss": loss.double_value(&[]), "seconds": seconds, "bf16": bf16 }));
    Ok(())
}
