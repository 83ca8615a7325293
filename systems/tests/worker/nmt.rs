use std::num::NonZeroUsize;
use std::slice;

use evalatin::architecture::nmt::{Description, Pieces, TASKS};
use evalatin::corpus::{Sentence, TrainingData};
use evalatin::recipe::Architecture;
use evalatin::runtime::Backend;
use evalatin::system::validate;
use evalatin_systems::nmt::{Model, Translator};
use evalatin_systems::train::train;

use crate::support::{
    architecture, assert_a_batch_equals_its_sentences_alone, sample, sole_use_of_libtorch,
};

const TINY: &str = "network.pieces=300 network.embeddings=64 network.hidden=64 network.dropout=0 \
                    schedule=nmt-fast schedule.learning_rate=0.01 schedule.batch_size=16 schedule.max_epochs=150 schedule.patience=150";

/// A tiny model for each task after saving and loading, and the three sentences that they were trained on.
pub fn trained() -> ([Model; 2], Vec<Sentence>) {
    let sentences =
        sample(tempfile::tempdir().unwrap().path()).training().unwrap()[0][..3].to_vec();
    let data =
        TrainingData { train: sentences.clone(), validation: sentences, ..TrainingData::default() };
    let Architecture::Nmt(settings) = architecture("nmt", TINY) else { unreachable!() };
    let pieces = Pieces::learn(&data.train, settings.network.pieces.get());

    let _turn = sole_use_of_libtorch();
    let models = [Description::of_lemmas, Description::of_tags].map(|describe| {
        let folder = tempfile::tempdir().unwrap();
        let model =
            &Model::new(describe(&settings.network, pieces.clone(), &data.train), 1, Backend::Cpu);
        let mut greedy = Translator { models: slice::from_ref(model), beam: NonZeroUsize::MIN };
        train(&mut greedy, &data, &settings.schedule, 1, folder.path(), &mut |_| Ok(())).unwrap();
        model.save(folder.path()).unwrap();
        Model::load(folder.path(), Backend::Cpu).unwrap()
    });
    (models, data.train)
}

fn pair(models: &[Model], beam: usize) -> Translator<'_> {
    Translator { models, beam: NonZeroUsize::new(beam).unwrap() }
}

#[test]
fn both_models_fit_a_few_sentences_and_a_batch_equals_its_sentences_alone() {
    let (models, sentences) = trained();
    for beam in [1, 5] {
        let scores = validate(&mut pair(&models, beam), &sentences).unwrap();
        // Rounding differs between CPUs, and can leave one word unlearnt.
        assert!(
            TASKS.iter().all(|task| scores[task].total - scores[task].correct <= 1),
            "{scores:?}"
        );
        assert_a_batch_equals_its_sentences_alone(&mut pair(&models, beam));
    }
}
