use std::num::NonZeroUsize;

use evalatin::architecture::transducer::Description;
use evalatin::corpus::{Sentence, Task, TrainingData};
use evalatin::recipe::Architecture;
use evalatin::runtime::Backend;
use evalatin::system::validate;
use evalatin_systems::train::train;
use evalatin_systems::transducer::{Analyser, Model};

use crate::support::{
    architecture, assert_a_batch_equals_its_sentences_alone, best, sample, sole_use_of_libtorch,
    text,
};

const TINY: &str = "network.characters=16 network.actions=16 network.features=8 network.hidden=32 network.dropout=0 \
                    schedule=fast schedule.learning_rate=0.015 schedule.batch_size=16 schedule.max_epochs=100 schedule.patience=100";

/// A tiny transducer after saving and loading, and the five sentences that it was trained on.
pub fn trained(recipe: &str, overrides: &str) -> (Model, Vec<Sentence>) {
    let folder = tempfile::tempdir().unwrap();
    let sentences = sample(folder.path()).training().unwrap()[0][..5].to_vec();
    let data =
        TrainingData { train: sentences.clone(), validation: sentences, ..TrainingData::default() };
    let Architecture::Transducer(settings) = architecture(recipe, &format!("{TINY} {overrides}"))
    else {
        unreachable!()
    };

    let _turn = sole_use_of_libtorch();
    let model = Model::new(Description::new(&settings.network, &data), 1, Backend::Cpu);
    train(&mut greedy(&model), &data, &settings.schedule, 1, folder.path(), &mut |_| Ok(()))
        .unwrap();
    model.save(folder.path()).unwrap();
    (Model::load(folder.path(), Backend::Cpu).unwrap(), data.train)
}

fn greedy(model: &Model) -> Analyser<'_> {
    Analyser { model, beam: NonZeroUsize::MIN }
}

#[test]
fn each_kind_fits_a_few_sentences_and_a_batch_equals_its_sentences_alone() {
    let in_decoder = "network.features_enter=decoder";
    for (recipe, overrides) in [
        ("sdnc", ""),
        ("sdc", in_decoder),
        ("sdsf", ""),
        ("ddnc", in_decoder),
        ("ddc", ""),
        ("ddsf", ""),
        ("ddc", "schedule.precision=bf16"),
    ] {
        let (model, sentences) = trained(recipe, overrides);
        let mut wide = Analyser { model: &model, beam: NonZeroUsize::new(10).unwrap() };
        for analyser in [&mut greedy(&model), &mut wide] {
            for (task, score) in validate(analyser, &sentences).unwrap() {
                // Rounding differs between CPUs, and can leave one word unlearnt.
                assert!(score.total - score.correct <= 1, "{recipe} {task}: {score:?}");
            }
            assert_a_batch_equals_its_sentences_alone(analyser);
        }
    }
}

#[test]
fn an_unseen_character_is_copied_and_a_very_long_word_ends() {
    let (model, _) = trained("sdnc", "");
    let predictions =
        best(&mut greedy(&model), &text(&[&format!("spiëitus {}", "a".repeat(1000))]), 1).0;
    let [odd, long] = [0, 1].map(|word| predictions[word][0].label(Task::Lemma));
    assert!(odd.starts_with("spië"), "{odd}");
    // After its 150 actions the search gives what it has written, or the form if that is nothing.
    assert!(long.len() < 150 || long.len() == 1000, "{long}");
}
