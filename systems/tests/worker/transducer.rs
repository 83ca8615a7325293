use std::num::NonZeroUsize;

use evalatin::architecture::transducer::Description;
use evalatin::corpus::{LabelledWord, Sentence, Task, TrainingData, Upos};
use evalatin::recipe::Architecture;
use evalatin::runtime::Backend;
use evalatin::system::validate;
use evalatin_systems::nn::Mode;
use evalatin_systems::train::{Trainable, train};
use evalatin_systems::transducer::{Analyser, Model};
use tch::Tensor;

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
fn a_dual_decoders_tag_weighs_as_much_as_one_action() {
    let sentences =
        vec![[Upos::Noun, Upos::Verb].map(|upos| LabelledWord::new("arma", "arma", upos)).into()];
    let data = TrainingData { train: sentences, ..TrainingData::default() };
    let Architecture::Transducer(settings) = architecture("ddnc", TINY) else { unreachable!() };
    let _turn = sole_use_of_libtorch();
    let model = Model::new(Description::new(&settings.network, &data), 1, Backend::Cpu);
    let analyser = greedy(&model);
    let examples = analyser.examples(&data.train);
    let loss_with_biases = |biases: [f32; 2]| {
        let weights = &model.parameters.tensors.0;
        let _ = weights["tagger.classifier.weight"].detach().zero_();
        weights["tagger.classifier.bias"].detach().copy_(&Tensor::from_slice(&biases));
        analyser.loss(&[&examples[0]], Mode::Evaluate).double_value(&[])
    };
    // The tag's loss falls from ln 2 to 0. Beside it stand four copies and the end action.
    let saved = loss_with_biases([0.0, 0.0]) - loss_with_biases([100.0, 0.0]);
    assert!((saved - 2.0_f64.ln() / 6.0).abs() < 1e-6, "{saved}");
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
