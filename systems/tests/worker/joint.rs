use evalatin::architecture::joint::{Joint, Lexicon, Resources, WordCounts};
use evalatin::corpus::{LabelledWord, Sentence, Task, TrainingData, Upos};
use evalatin::recipe::Architecture;
use evalatin::runtime::Backend;
use evalatin::system::validate;
use evalatin::vectors::{Unit, Vectors};
use evalatin_systems::joint::{Description, Model, Tagger};
use evalatin_systems::train::train;

use crate::support::{
    architecture, assert_a_batch_equals_its_sentences_alone, best, sample, sole_use_of_libtorch,
    text,
};

const TINY: &str = "vectors.width=8 network.embeddings=16 network.hidden=16 network.members=1 network.dropout=0 \
                    schedule.learning_rate=0.02 schedule.batch_size=60 schedule.max_epochs=150 schedule.patience=150";

fn settings(overrides: &str) -> Joint {
    let Architecture::Joint(joint) = architecture("joint-closed", &format!("{TINY} {overrides}"))
    else {
        unreachable!()
    };
    *joint
}

fn sentences() -> Vec<Sentence> {
    sample(tempfile::tempdir().unwrap().path()).training().unwrap().concat()
}

fn lexicon(settings: &Joint, data: &TrainingData) -> Lexicon {
    let folder = tempfile::tempdir().unwrap();
    settings
        .vectors
        .train("fiat lux\nfiat lux\n", Unit::Word, folder.path(), |_, _, _| ())
        .unwrap();
    let vectors = Vectors::load(folder.path()).unwrap();
    Lexicon::new(
        &settings.lexicon,
        data,
        Resources { word_counts: WordCounts::default(), vectors, lemma_list: None },
    )
}

/// A tiny model after saving and loading, and the sentences that it was trained on. Each is there
/// twice, since a word is not shown its own occurrence.
pub fn trained() -> (Model, Joint, Vec<Sentence>) {
    trained_on(&sentences())
}

/// The same, from the first of some sentences.
pub fn trained_on(sentences: &[Sentence]) -> (Model, Joint, Vec<Sentence>) {
    let settings = settings("");
    let sentences = &sentences[..8];
    let folder = tempfile::tempdir().unwrap();
    let data = TrainingData {
        train: [sentences; 2].concat(),
        validation: sentences.to_vec(),
        ..TrainingData::default()
    };
    let _turn = sole_use_of_libtorch();
    let model = &Model::new(
        Description::new(&settings.network, lexicon(&settings, &data)),
        1,
        Backend::Cpu,
    );
    let mut tagger = Tagger { model, training: &settings.training };
    train(&mut tagger, &data, &settings.schedule, 1, folder.path(), &mut |_| Ok(())).unwrap();
    model.save(folder.path()).unwrap();
    (Model::load(folder.path(), Backend::Cpu).unwrap(), settings, data.validation)
}

#[test]
fn it_fits_a_few_sentences_whatever_their_spelling_and_keeps_the_guidelines() {
    let (model, settings, sentences) = &trained();
    let tagger = &mut Tagger { model, training: &settings.training };
    let scores = validate(tagger, sentences).unwrap();
    assert!(Task::BASIC.iter().all(|task| scores[task].percent() > 97.0), "{scores:?}");
    assert_a_batch_equals_its_sentences_alone(tagger);
    assert_eq!(
        best(tagger, &text(&["Deus creāvit , cælum"]), 3).0[3],
        best(tagger, &text(&["Deus creauit caelum"]), 3).0[2]
    );

    let ruled = best(tagger, &text(&["12 λόγος p... ;"]), 3).0.concat();
    let labels: Vec<_> =
        ruled.iter().map(|one| (one.label(Task::Lemma), one.labels.upos().unwrap())).collect();
    assert_eq!(
        labels,
        [
            ("num_arab", Upos::Num),
            ("uox_graeca", Upos::X),
            ("uox_lacunosa", Upos::X),
            (";", Upos::Punct)
        ]
    );
}

#[test]
fn a_rule_that_the_training_set_contradicts_gives_way_to_the_network() {
    let mut sentences = sentences();
    let greek = [("ο", Upos::Det), ("λόγος", Upos::Noun), ("μένει", Upos::Verb)];
    sentences[0] = greek.map(|(form, tag)| LabelledWord::new(form, form, tag)).to_vec();
    let (model, settings, _) = &trained_on(&sentences);
    let tagger = &mut Tagger { model, training: &settings.training };
    let labels = best(tagger, &text(&["ο λόγος μένει", "12"]), 1).0.concat();
    let labels = labels.iter().map(|one| (one.label(Task::Lemma), one.labels.upos().unwrap()));
    assert_eq!(Vec::from_iter(labels), [&greek[..], &[("num_arab", Upos::Num)]].concat());
}
