//! Tests that need both this crate and the task's data. They show as ignored where that is absent.

#[path = "../../tests/real_data/needs.rs"]
mod needs;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use evalatin::architecture::nmt::Pieces;
use evalatin::architecture::transducer::{Tape, oracle};
use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::storage::Cache;
use libtest_mimic::Arguments;

use crate::needs::Need;

fn oracle_actions_rebuild_every_training_lemma(dataset: &Dataset) {
    let words = dataset.training().unwrap().concat().concat();
    assert_eq!(words.len(), 259_645);
    for word in words {
        let [form, lemma] = [&word.form, word.lemma()].map(|text| Vec::from_iter(text.chars()));
        let tape = Tape::after(oracle(&form, &lemma), &form);
        assert_eq!(tape, Tape { pointer: form.len(), written: word.lemma().to_owned() });
    }
}

/// Table 1 of Wu & Nicolai 2020. SentencePiece gives it for the first 90% of each training file.
fn pieces_cut_the_papers_example_as_it_is_printed(dataset: &Dataset) {
    let mut documents = dataset.training().unwrap();
    documents.iter_mut().for_each(|sentences| sentences.truncate(sentences.len() * 9 / 10));
    let pieces = Pieces::learn(&documents.concat(), 8000);
    let cut = ["cum", "dolore", "infidelitatis"].into_iter().flat_map(|word| pieces.cut(word));
    let cut = Vec::from_iter(cut.map(|piece| pieces.text(piece)));
    assert_eq!(cut.join(" "), "▁cum ▁dolore ▁in f i d e l it at is");
}

fn main() -> ExitCode {
    let mut fetcher = Fetcher::from_env(Cache::from_env().unwrap(), Progress::silent());
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/mirror");
    fetcher.mirror = fetcher.mirror.or(shared.is_dir().then_some(shared));
    let manifest = Manifest::find(Manifest::EVALATIN_2020.as_ref()).unwrap();
    let checksums = manifest.checksums(&manifest.annotated).unwrap().unwrap();
    let has_data =
        fetcher.mirror.is_some() || fetcher.folder(&manifest.annotated, &checksums).is_dir();
    let dataset = Arc::new(Dataset { manifest, fetcher });
    let trial = |name: &str, test: fn(&Dataset)| {
        let dataset = Arc::clone(&dataset);
        needs::trial(name, &[Need { is_met: has_data, what: Need::DATA }], move || test(&dataset))
    };
    let trials = vec![
        trial(
            "oracle_actions_rebuild_every_training_lemma",
            oracle_actions_rebuild_every_training_lemma,
        ),
        trial(
            "pieces_cut_the_papers_example_as_it_is_printed",
            pieces_cut_the_papers_example_as_it_is_printed,
        ),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
