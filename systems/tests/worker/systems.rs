//! What every system promises, and what Bacon's tagger adds.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use evalatin::corpus::{BlindText, Task, TrainingData};
use evalatin::progress::Progress;
use evalatin::recipe::{Architecture, Recipe, Size, Unseen};
use evalatin::run::{DeviceChoice, Runner};
use evalatin::storage::Cache;
use evalatin::submission::{Predictions, Store, Training};
use evalatin::system::{Lookup, Stored, System, predict, validate};
use evalatin::task::{Dataset, Fetcher, Manifest};
use evalatin::vectors::{Unit, Vectors, graphemes};
use evalatin_systems::bacon::{Model, Tagger};
use evalatin_systems::nn::Mode;
use evalatin_systems::train::{Trainable, train};
use tch::Device;
use tempfile::TempDir;

/// libtorch has one random generator for all threads.
static GENERATOR: Mutex<()> = Mutex::new(());

struct Fixture {
    folder: TempDir,
    dataset: Dataset,
    data: TrainingData,
    words: Vectors,
    model: Model,
    training: Training,
}

/// A tiny tagger, trained on 12 sentences. `validation` is the index of the first of the 12 that it is selected on.
fn trained(validation: usize) -> Fixture {
    let folder = tempfile::tempdir().unwrap();
    let fetcher = Fetcher::from_env(Cache::at(folder.path()), Progress::silent());
    let dataset = Dataset { manifest: Manifest::find(Manifest::SAMPLE.as_ref()).unwrap(), fetcher };
    let sentences = dataset.training().unwrap().concat();
    let data = TrainingData {
        train: sentences[..12].to_vec(),
        validation: sentences[validation..][..12].to_vec(),
    };

    let tiny = [
        "word_vectors.width=16",
        "network.hidden=16",
        "schedule.learning_rate=0.02",
        "schedule.max_epochs=80",
        "schedule.patience=15",
    ];
    let recipes = Recipe::with_overrides(
        &[Recipe::find("bacon", Size::Full).unwrap()],
        &tiny.map(|set| set.parse().unwrap()),
    );
    let Architecture::Bacon(bacon) = recipes.unwrap().remove(0).settings.architecture else {
        unreachable!()
    };
    let keys = |forms: &Vec<String>| {
        forms.iter().map(|form| graphemes::key(form)).collect::<Vec<_>>().join(" ") + "\n"
    };
    let corpus: String = BlindText::of(&sentences).sentences.iter().map(keys).collect();
    let [words, graphemes] =
        [(&bacon.word_vectors, Unit::Word), (&bacon.grapheme_vectors, Unit::Grapheme)].map(
            |(settings, unit)| {
                let folder = tempfile::tempdir().unwrap();
                settings.train(&corpus, unit, folder.path(), |_, _, _| ()).unwrap();
                Vectors::load(folder.path()).unwrap()
            },
        );

    let _generator = GENERATOR.lock().unwrap();
    let model = Model::new(&bacon.network, &data, &words, &graphemes, 1, Device::Cpu);
    let training = train(
        &mut Tagger::with_fasttext(&model, &words),
        &data,
        &bacon.schedule,
        1,
        folder.path(),
        &mut |_| Ok(()),
    )
    .unwrap();
    Fixture { folder, dataset, data, words, model, training }
}

fn text(sentences: &[&str]) -> BlindText {
    let forms = |sentence: &&str| sentence.split_whitespace().map(String::from).collect();
    BlindText { sentences: sentences.iter().map(forms).collect() }
}

/// `predict` checks the shape of each answer.
fn best(system: &mut dyn System, text: &BlindText, n_best: usize) -> Predictions {
    predict(system, text, NonZeroUsize::new(n_best).unwrap()).unwrap()
}

#[test]
fn every_system_keeps_the_contract() {
    let Fixture { folder, dataset, data, words, model, .. } = &trained(0);
    let store = Store::new(folder.path().join("submissions"), Manifest::SAMPLE);
    let runner = Runner { dataset, device: DeviceChoice::Cpu, jobs: NonZeroUsize::MIN };
    runner.reproduce(&[Recipe::find("lookup", Size::Full).unwrap()], Some(&store)).unwrap();
    let submission = store.get("lookup").unwrap();

    let test_text = dataset.blind(dataset.manifest.texts().next().unwrap()).unwrap().blind();
    let odd_text = text(&["λόγος 42 ... Jesu cælum", "", &"a".repeat(1000)]);
    let systems: [(&mut dyn System, &[&BlindText]); 4] = [
        (&mut Lookup::train(&data.train), &[&test_text, &odd_text, &text(&[])]),
        (&mut Tagger::with_fasttext(model, words), &[&test_text, &odd_text, &text(&[])]),
        (&mut Tagger::for_draw(model, Unseen::UntrainedRow, words, 1, 0), &[&test_text, &odd_text]),
        (&mut Stored { submission: &submission, draw: 0 }, &[&test_text]),
    ];
    for (system, texts) in systems {
        for text in texts {
            let (one, many) = (best(system, text, 1), best(system, text, 50));
            assert_eq!(one, best(system, text, 1), "predictions repeat");
            let winners = |all: Predictions| {
                all.0
                    .into_iter()
                    .map(|word| (word[0].lemma.clone(), word[0].upos))
                    .collect::<Vec<_>>()
            };
            assert_eq!(
                winners(one),
                winners(many),
                "the best does not depend on how many are asked for"
            );
        }
    }
}

#[test]
fn the_tagger_fits_a_few_sentences_and_loads_as_it_was_saved() {
    let Fixture { folder, data, words, model, .. } = &trained(0);
    model.save(folder.path()).unwrap();
    let loaded = Model::load(folder.path(), Device::Cpu).unwrap();
    let score =
        validate(&mut Tagger::with_fasttext(&loaded, words), &data.train).unwrap()[&Task::Pos];
    assert_eq!(score.correct, score.total);
}

#[test]
fn training_stops_when_patience_runs_out_and_keeps_the_best_weights() {
    let Fixture { data, words, model, training, .. } = &trained(30);
    let best = training.best_epoch.unwrap();
    assert!(training.stopped_early);
    assert_eq!(training.epochs.len(), best + 15);

    let tagger = Tagger::with_fasttext(model, words);
    let examples = tagger.examples(&data.validation);
    let loss = tagger.loss(&examples.iter().collect::<Vec<_>>(), Mode::Evaluate).double_value(&[]);
    assert!((loss - training.epochs[best - 1].validation_loss).abs() < 1e-5);
    assert!(training.epochs.iter().all(|epoch| epoch.validation_loss > loss - 1e-5));
}

#[test]
fn a_batch_equals_its_sentences_run_alone() {
    let Fixture { words, model, .. } = &trained(0);
    let mut tagger = Tagger::with_fasttext(model, words);
    let sentences = ["et lux in tenebris lucet 7", "fiat", "Deus erat uerbum"];
    let together = best(&mut tagger, &text(&sentences), 2).0.concat();
    let alone: Vec<_> = sentences
        .iter()
        .flat_map(|sentence| best(&mut tagger, &text(&[sentence]), 2).0.concat())
        .collect();
    assert_eq!(together.len(), 20);
    for (a, b) in together.iter().zip(alone) {
        assert!(
            a.upos == b.upos && a.probability.unwrap().0.abs_diff(b.probability.unwrap().0) <= 1,
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn the_untrained_row_changes_only_sentences_with_an_unseen_word() {
    let Fixture { words, model, .. } = &trained(0);
    let ways = [(Unseen::Fasttext, 0), (Unseen::UntrainedRow, 0), (Unseen::UntrainedRow, 1)];
    let outputs = |sentence| {
        ways.map(|(unseen, draw)| {
            best(&mut Tagger::for_draw(model, unseen, words, 1, draw), &text(&[sentence]), 5)
        })
    };
    let [fasttext, first, second] = outputs("Deus uidit lucem");
    assert!(fasttext == first && first == second);
    let [fasttext, first, second] = outputs("Romulus condidit urbem");
    assert!(fasttext != first && first != second);
}
