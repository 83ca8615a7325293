use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use evalatin::corpus::BlindText;
use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::recipe::{Architecture, Recipe, Size};
use evalatin::storage::Cache;
use evalatin::submission::Predictions;
use evalatin::system::{System, predict};

/// Lets one test train at a time, since libtorch has one random generator, and on one thread.
pub fn sole_use_of_libtorch() -> MutexGuard<'static, ()> {
    static GENERATOR: Mutex<()> = Mutex::new(());
    tch::set_num_threads(1);
    GENERATOR.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn sample(cache: &Path) -> Dataset {
    let fetcher = Fetcher::from_env(Cache::at(cache), Progress::silent());
    Dataset { manifest: Manifest::find(Manifest::SAMPLE.as_ref()).unwrap(), fetcher }
}

/// A built-in recipe's settings, with overrides that spaces separate. The precision is fp32 on
/// every CPU, unless they change it.
pub fn architecture(recipe: &str, overrides: &str) -> Architecture {
    let overrides = format!("schedule.precision=fp32 {overrides}");
    let overrides: Vec<_> = overrides.split_whitespace().map(|set| set.parse().unwrap()).collect();
    let recipes = Recipe::with_overrides(&[Recipe::find(recipe, Size::Full).unwrap()], &overrides);
    recipes.unwrap().remove(0).settings.architecture
}

pub fn text(sentences: &[&str]) -> BlindText {
    let forms = |sentence: &&str| sentence.split_whitespace().map(String::from).collect();
    BlindText { sentences: sentences.iter().map(forms).collect() }
}

/// `predict` checks the shape of each answer.
pub fn best(system: &mut dyn System, text: &BlindText, n_best: usize) -> Predictions {
    predict(system, text, NonZeroUsize::new(n_best).unwrap()).unwrap()
}

/// Checks that a system labels each sentence alike, whatever it is batched with.
pub fn assert_a_batch_equals_its_sentences_alone(system: &mut dyn System) {
    let sentences = ["et lux in tenebris lucet 7", "fiat", "Deus erat uerbum"];
    let together = best(system, &text(&sentences), 2).0;
    let alone: Vec<_> =
        sentences.iter().flat_map(|sentence| best(system, &text(&[sentence]), 2).0).collect();
    assert_eq!(together.len(), 10);
    for (a, b) in together.iter().zip(&alone).flat_map(|(a, b)| a.iter().zip(b)) {
        let gap = a.probability.unwrap().0.abs_diff(b.probability.unwrap().0);
        assert!((&a.lemma, a.upos) == (&b.lemma, b.upos) && gap <= 1, "{a:?} {b:?}");
    }
}
