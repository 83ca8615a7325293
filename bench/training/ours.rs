//! Our side of the training benchmarks; `sides.py` runs it.
//!
//! Usage: `training-step FOLDER RECIPE cpu|cuda|emulated STEPS SECONDS [KEY=VALUE…]`
//!
//! Leaves in the folder the untrained model, the batches, and the first batch's gradients. Prints
//! that batch's loss, and the time of a training step on each of the others, within both limits.
//! For `emulated` it also counts what a GPU would be asked to do.

use std::error::Error;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;
use std::{env, fs, slice};

use cpu_time::ProcessTime;
use evalatin::architecture;
use evalatin::architecture::bacon::graphemes;
use evalatin::architecture::joint::{Lexicon, Resources, WordCounts};
use evalatin::architecture::network::Schedule;
use evalatin::architecture::nmt::Pieces;
use evalatin::corpus::{Task, TrainingData};
use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::random::stream;
use evalatin::recipe::{Architecture, Recipe, Size};
use evalatin::runtime::Backend;
use evalatin::storage::{Cache, write_json};
use evalatin::system::validate;
use evalatin::text::fold;
use evalatin::vectors::{SkipGram, Unit, Vectors};
use evalatin_systems::nn::{Mode, Parameters, Tensors, count};
use evalatin_systems::train::{Optimiser, Trainable, Update, batches, for_each_loss};
use evalatin_systems::{bacon, cuda, joint, nmt, transducer};
use serde::Serialize;
use serde_json::json;
use tch::{Kind, Tensor};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// A validation pass is counted on so many sentences.
const COUNTED_SENTENCES: usize = 100;

struct Bench<'a> {
    folder: &'a Path,
    data: &'a TrainingData,
    steps: usize,
    seconds: f64,
}

fn main() -> Result {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [folder, recipe, device, steps, seconds, overrides @ ..] = &arguments[..] else {
        return Err(
            "usage: training-step FOLDER RECIPE cpu|cuda|emulated STEPS SECONDS [KEY=VALUE…]"
                .into(),
        );
    };
    let backend = match &**device {
        "cpu" => Backend::Cpu,
        "emulated" => Backend::Emulated,
        _ => Backend::Cuda(cuda::load().find(0)?.index),
    };
    let overrides = overrides.iter().map(|set| Ok(set.parse()?)).collect::<Result<Vec<_>>>()?;
    let recipes = Recipe::with_overrides(&[Recipe::find(recipe, Size::Full)?], &overrides)?;
    let settings = &recipes[0].settings;
    let dataset = Dataset {
        manifest: Manifest::find(Manifest::EVALATIN_2020.as_ref())?,
        fetcher: Fetcher::from_env(Cache::from_env()?, Progress::stderr()),
    };
    let folder = Path::new(folder);
    let data = &settings.data.divide(dataset.training()?);
    let bench = Bench { folder, data, steps: steps.parse()?, seconds: seconds.parse()? };
    match &settings.architecture {
        Architecture::Bacon(bacon) => {
            let words = &bench.vectors(&bacon.word_vectors, Unit::Word, graphemes::key)?;
            let letters =
                &bench.vectors(&bacon.grapheme_vectors, Unit::Grapheme, graphemes::key)?;
            let model = bacon::pretrained(&bacon.network, data, words, letters, 1, backend);
            model.save(folder)?;
            bench.measure(bacon::Tagger::with_fasttext(&model, words), &bacon.schedule)
        }
        Architecture::Transducer(settings) => {
            let description = architecture::transducer::Description::new(&settings.network, data);
            let model = &transducer::Model::new(description, 1, backend);
            model.save(folder)?;
            bench.measure(transducer::Analyser { model, beam: 1.try_into()? }, &settings.schedule)
        }
        Architecture::Nmt(settings) => {
            // `pieces.py` and `opennmt.py` give the same sentences to the programs that we rebuild.
            write_json(&folder.join("data.json"), data)?;
            let pieces = Pieces::learn(&data.train, settings.network.pieces.get());
            let description =
                architecture::nmt::Description::of_lemmas(&settings.network, pieces, &data.train);
            let model = &nmt::Model::new(description, 1, backend);
            model.save(folder)?;
            bench.measure(
                nmt::Translator { models: slice::from_ref(model), beam: 1.try_into()? },
                &settings.schedule_for(Task::Lemma),
            )
        }
        Architecture::Joint(settings) => {
            let vectors = bench.vectors(&settings.vectors, Unit::Word, fold)?;
            let evidence =
                Resources { word_counts: WordCounts::default(), vectors, lemma_list: None };
            let lexicon = Lexicon::new(&settings.lexicon, data, evidence);
            let model =
                &joint::Model::new(joint::Description::new(&settings.network, lexicon), 1, backend);
            bench.measure(joint::Tagger { model, training: &settings.training }, &settings.schedule)
        }
        _ => Err(format!("{recipe} has no network").into()),
    }
}

impl Bench<'_> {
    /// A step costs the same whatever the vectors hold, so a few sentences stand in for the corpus.
    fn vectors(&self, settings: &SkipGram, unit: Unit, key: fn(&str) -> String) -> Result<Vectors> {
        let mut corpus = String::new();
        for sentence in self.data.train.iter().take(200) {
            corpus +=
                &(Vec::from_iter(sentence.iter().map(|word| key(&word.form))).join(" ") + "\n");
        }
        let folder = &self.folder.join(format!("{unit:?}"));
        fs::create_dir_all(folder)?;
        settings.train(&corpus, unit, folder, |_, _, _| ())?;
        Ok(Vectors::load(folder)?)
    }

    fn measure<T: Trainable<Example: Serialize>>(
        &self,
        mut system: T,
        schedule: &Schedule,
    ) -> Result {
        let Parameters { tensors: weights, device, backend } = system.parameters();
        let examples = system.examples(&self.data.train);
        let mut batches = batches(&system, &examples, schedule, &mut stream(1, 1));
        let epoch = batches.len();
        batches.truncate(self.steps + 1);
        let job =
            json!({ "schedule": schedule, "graphemes": graphemes::INVENTORY, "batches": batches });
        write_json(&self.folder.join("batches.json"), &job)?;

        let loss = system.loss(&batches[0], Mode::Evaluate);
        let gradients =
            Tensor::run_backward(&[&loss], &Vec::from_iter(weights.0.values()), false, false);
        let dense = gradients.iter().map(|gradient| gradient.to_dense(None, false).contiguous());
        Tensors(weights.0.keys().cloned().zip(dense).collect())
            .write(&self.folder.join("gradients.safetensors"))?;

        let mut optimiser = Optimiser::new(system.parameters());
        let mode = Mode::training(schedule.precision, *backend);
        let update = Update::of(schedule, 1, 0.0);
        // Returns how many steps it took before the time was up.
        let mut train = |batches: &[Vec<_>]| {
            let started = Instant::now();
            let mut steps = 0;
            let _ = for_each_loss(&system, batches, mode, |loss| {
                optimiser.step(weights, &loss, update);
                steps += 1;
                match started.elapsed().as_secs_f64() < self.seconds {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
            steps
        };
        let finish = || device.is_cuda().then(|| tch::Cuda::synchronize(0));
        train(&batches[..1]);
        finish();
        let cpu = ProcessTime::now();
        let wall = Instant::now();
        let steps = train(&batches[1..]);
        finish();
        let timing = json!({ "steps": steps, "cpu": cpu.elapsed().as_secs_f64(), "wall": wall.elapsed().as_secs_f64() });
        let loss = loss.double_value(&[]);
        let bf16 = mode.kind() == Kind::BFloat16;
        let mut report = json!({ "loss": loss, "epoch": epoch, "bf16": bf16, "timing": timing });
        if *backend == Backend::Emulated {
            let in_step = count(|| _ = train(&batches[..1]));
            let sentences = &self.data.validation[..COUNTED_SENTENCES];
            let in_validation = count(|| drop(validate(&mut system, sentences)));
            report["counts"] = json!({ "step": in_step, "validation": in_validation });
        }
        println!("{report}");
        Ok(())
    }
}
