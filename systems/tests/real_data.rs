//! Tests that need both this crate and the task's data. They show as ignored where that is absent.

use std::path::Path;
use std::process::ExitCode;

use evalatin::architecture::transducer::{Tape, oracle};
use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::storage::Cache;
use libtest_mimic::{Arguments, Trial};

fn oracle_actions_rebuild_every_training_lemma(dataset: &Dataset) {
    let words = dataset.training().unwrap().concat().concat();
    assert_eq!(words.len(), 259_645);
    for word in words {
        let [form, lemma] = [&word.form, word.lemma()].map(|text| Vec::from_iter(text.chars()));
        let tape = Tape::after(oracle(&form, &lemma), &form);
        assert_eq!(tape, Tape { pointer: form.len(), written: word.lemma().to_owned() });
    }
}

fn main() -> ExitCode {
    let mut fetcher = Fetcher::from_env(Cache::from_env().unwrap(), Progress::silent());
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/mirror");
    fetcher.mirror = fetcher.mirror.or(shared.is_dir().then_some(shared));
    let manifest = Manifest::find(Manifest::EVALATIN_2020.as_ref()).unwrap();
    let checksums = manifest.checksums(&manifest.annotated).unwrap().unwrap();
    let has_data =
        fetcher.mirror.is_some() || fetcher.folder(&manifest.annotated, &checksums).is_dir();
    let trial = Trial::test("oracle_actions_rebuild_every_training_lemma", move || {
        oracle_actions_rebuild_every_training_lemma(&Dataset { manifest, fetcher });
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), vec![trial.with_ignored_flag(!has_data)])
        .exit_code()
}
