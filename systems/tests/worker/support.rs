use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use evalatin::corpus::BlindText;
use evalatin::dataset::{Dataset, Fetcher, Manifest};
use evalatin::progress::Progress;
use evalatin::recipe::{Architecture, Recipe, Size};
use evalatin::runtime::OnnxRuntime;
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
        assert!(a.labels == b.labels && gap <= 1, "{a:?} {b:?}");
    }
}

pub fn onnx_runtime() -> OnnxRuntime {
    OnnxRuntime::find(&Cache::from_env().unwrap()).unwrap()
}

/// `evalatin` on the sample task, unless the arguments name another, with `home` as its cache too.
pub fn evalatin(home: &Path, arguments: &str) -> Command {
    let mut command =
        Command::new(Path::new(env!("CARGO_BIN_EXE_evalatin-worker")).with_file_name("evalatin"));
    command.args(arguments.split(' ')).current_dir(home);
    if !arguments.contains("--manifest") {
        command.args(["--manifest", "sample"]);
    }
    command
        .env("EVALATIN_CACHE", home)
        .env("LIBTORCH", env!("LIBTORCH"))
        .env("ORT_DYLIB_PATH", onnx_runtime().path())
        .env_remove("LD_LIBRARY_PATH");
    command.env("CUDA_VISIBLE_DEVICES", "").stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The stdout and stderr of a command that succeeded.
#[track_caller]
pub fn succeeded(output: std::io::Result<Output>) -> [String; 2] {
    let Output { status, stdout, stderr } = output.unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(status.success(), "{stderr}");
    [stdout, stderr]
}

pub fn steps(home: &Path, kind: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(home.join("steps")).unwrap().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(kind))
        .map(|entry| entry.path())
        .collect()
}
