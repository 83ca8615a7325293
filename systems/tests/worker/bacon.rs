use evalatin::architecture::bacon::{Unseen, graphemes};
use evalatin::corpus::{BlindText, Task, TrainingData};
use evalatin::recipe::Architecture;
use evalatin::runtime::Backend;
use evalatin::submission::Training;
use evalatin::system::validate;
use evalatin::vectors::{Unit, Vectors};
use evalatin_systems::bacon::{Model, Tagger, pretrained};
use evalatin_systems::nn::Mode;
use evalatin_systems::train::{Trainable, train};
use tempfile::TempDir;

use crate::support::{
    architecture, assert_a_batch_equals_its_sentences_alone, best, sample, sole_use_of_libtorch,
    text,
};

pub struct Fixture {
    folder: TempDir,
    data: TrainingData,
    pub words: Vectors,
    pub model: Model,
    training: Training,
}

/// A tiny tagger, trained on 12 sentences. `validation` is the index of the first of the 12 that it is selected on.
pub fn trained(validation: usize) -> Fixture {
    let folder = tempfile::tempdir().unwrap();
    let dataset = sample(folder.path());
    let sentences = dataset.training().unwrap().concat();
    let data = TrainingData {
        train: sentences[..12].to_vec(),
        validation: sentences[validation..][..12].to_vec(),
        ..TrainingData::default()
    };

    let tiny = "word_vectors.width=16 network.hidden=16 schedule.learning_rate=0.02 schedule.max_epochs=80 schedule.patience=15";
    let Architecture::Bacon(bacon) = architecture("bacon", tiny) else { unreachable!() };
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

    let _turn = sole_use_of_libtorch();
    let model = pretrained(&bacon.network, &data, &words, &graphemes, 1, Backend::Cpu);
    let training = train(
        &mut Tagger::with_fasttext(&model, &words),
        &data,
        &bacon.schedule,
        1,
        folder.path(),
        &mut |_| Ok(()),
    )
    .unwrap();
    Fixture { folder, data, words, model, training }
}

#[test]
fn the_tagger_fits_a_few_sentences_and_loads_as_it_was_saved() {
    let Fixture { folder, data, words, model, .. } = &trained(0);
    model.save(folder.path()).unwrap();
    let loaded = Model::load(folder.path(), Backend::Cpu).unwrap();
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
    assert_a_batch_equals_its_sentences_alone(&mut Tagger::with_fasttext(model, words));
}

#[test]
fn the_reading_of_unseen_words_changes_only_sentences_with_an_unseen_word() {
    let Fixture { words, model, .. } = &trained(0);
    let ways = [
        (Unseen::Fasttext, 0),
        (Unseen::UntrainedRow, 0),
        (Unseen::UntrainedRow, 1),
        (Unseen::Mean, 0),
    ];
    let outputs = |sentence| {
        ways.map(|(unseen, draw)| {
            best(&mut Tagger::for_draw(model, unseen, words, 1, draw), &text(&[sentence]), 5)
        })
    };
    let [fasttext, first, second, mean] = outputs("Deus uidit lucem");
    assert!(fasttext == first && first == second && second == mean);
    let [fasttext, first, second, mean] = outputs("Romulus condidit urbem");
    assert!(fasttext != first && first != second && mean != fasttext && mean != first);
}
