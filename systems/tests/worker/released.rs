//! The vectors, checkpoints, models and ONNX files of format 1, and the revisions of steps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use evalatin::architecture::{read_draws, read_training};
use evalatin::corpus::Task;
use evalatin::storage::{Digest, read_json, visible_files};
use evalatin::submission::{Predictions, Store};
use evalatin_systems::nn::Tensors;
use serde_json::{Value, json};
use tch::Kind;
use tempfile::TempDir;

use crate::support::{evalatin, sample, steps, succeeded};

pub const TRAINED: &str = "lookup bacon.toml transducer.toml nmt.toml joint.toml";
const EXPORTED: &str = "bacon-onnx.toml joint-onnx.toml";
const RELEASED_TRANSDUCER: &str = "training-becaae8a7641";
const RELEASED_JOINT: &str = "training-b1fb4e0af5cb";
const RELEASED_NMT: &str = "training-29d1817fce80";

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures")
}

/// A user's folder with the fixture's recipes, runs and ONNX files, and with one of its caches.
pub fn home(cache: Option<&str>) -> TempDir {
    let home = tempfile::tempdir().unwrap();
    let fixture = fixtures().join("format-1");
    for folder in [fixture.clone()].into_iter().chain(cache.map(|cache| fixture.join(cache))) {
        for file in visible_files(&folder).unwrap() {
            let copy = home.path().join(file.strip_prefix(&folder).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
    }
    // The changelog's upgrade step for a recipe that extends `nmt` and wants its former schedule.
    let nmt = home.path().join("nmt.toml");
    let released = fs::read_to_string(&nmt).unwrap();
    fs::write(nmt, released.replace("schedule = {", "schedule = { extends = 'nmt-fast',")).unwrap();
    home
}

/// As [`home`] with the finished models, and with each of them where today's recipes look for it.
///
/// The dual decoder, `nmt` and `joint` now train differently, so their steps have new folders. Their released
/// files must still open, and are put in the place of newly trained ones.
pub fn home_with_all_models() -> TempDir {
    let home = home(Some("cache"));
    put_in_place(&home, "transducer.toml", RELEASED_TRANSDUCER);
    put_in_place(&home, "nmt.toml", RELEASED_NMT);
    put_in_place(&home, "joint.toml", RELEASED_JOINT);
    home
}

/// Trains with these arguments, replaces the step's folder with a released one, and returns it.
pub fn put_in_place(home: &TempDir, arguments: &str, released: &str) -> PathBuf {
    let log = run(home, &format!("train {arguments}"));
    let (_, rest) = log.split_once("the model is in ").unwrap();
    let folder = home.path().join(rest.split_once(';').unwrap().0);
    fs::remove_dir_all(&folder).unwrap();
    fs::rename(folder.with_file_name(released), &folder).unwrap();
    folder
}

/// A user's folder with the released checkpoint of the transducer, and the folder of that step.
pub fn home_with_checkpoint() -> (TempDir, PathBuf) {
    let home = home(Some("killed"));
    let folder = put_in_place(&home, "transducer.toml", RELEASED_TRANSDUCER);
    (home, folder)
}

/// The stderr of a command that succeeded.
pub fn run(home: &TempDir, arguments: &str) -> String {
    let [_, log] = succeeded(evalatin(home.path(), arguments).output());
    log
}

pub fn stored(home: &Path, folder: &str, name: &str) -> Vec<Predictions> {
    let texts: Vec<_> =
        sample(home).all_blind().unwrap().iter().map(|(_, text)| text.blind()).collect();
    Store::new(home.join(folder), "sample").get(name).unwrap().predictions_for(0, &texts).unwrap()
}

/// Checks that the runs in `new` give each word's best analysis the probability that the fixture's do.
pub fn assert_as_released(home: &TempDir, names: &[&str]) {
    for name in names {
        let [old, new] =
            ["submissions/sample", "new"].map(|folder| stored(home.path(), folder, name));
        let words = |draw: Vec<Predictions>| draw.into_iter().flat_map(|text| text.0);
        for (old, new) in words(old).zip(words(new)) {
            // Rounding differs between CPUs, so two that are nearly as likely may swap places.
            let same = new.iter().find(|one| one.labels == old[0].labels).unwrap();
            let [old, new] = [&old[0], same].map(|one| one.probability.map_or(0, |it| it.0));
            assert!(old.abs_diff(new) <= 3, "{name}: {old} {new}");
        }
    }
}

#[test]
fn finished_vectors_and_models_are_found_again_and_predict_as_they_did() {
    let home = home_with_all_models();
    let log = run(&home, &format!("reproduce {TRAINED} --submissions new"));
    let made: Vec<_> = log.lines().filter(|line| line.contains("done in")).collect();
    assert!(made.len() == 5 && made.iter().all(|line| line.starts_with("prediction")), "{log}");
    assert_as_released(&home, &["lookup", "bacon", "transducer", "nmt", "joint"]);
}

#[test]
fn both_kinds_of_onnx_file_predict_as_they_did_and_as_a_new_export_does() {
    let home = home(Some("cache"));
    put_in_place(&home, "joint.toml", RELEASED_JOINT);
    run(&home, &format!("reproduce {EXPORTED} --submissions new"));
    assert_as_released(&home, &["bacon-onnx", "joint-onnx"]);
    for kind in ["bacon", "joint"] {
        run(&home, &format!("export-model {kind}.toml --out {kind}.onnx"));
    }
    run(&home, &format!("reproduce {EXPORTED} --submissions new"));
    assert_as_released(&home, &["bacon-onnx", "joint-onnx"]);
}

#[test]
fn a_model_is_not_scored_on_its_training_text_with_a_fingerprint_or_without() {
    let home = home(Some("cache"));
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sample/labelled");
    let prose = fs::read_to_string(sample.join("prose.conllu")).unwrap().replace('s', "ſ");
    let part: Vec<_> = prose.split_inclusive("\n\n").skip(5).take(6).collect();
    let manifest = "format = 1\nname = 'mine'\ntitle = 'Mine'\nannotated = 'here'\ntraining = []\n\
        splits = [{ name = 'test', title = 'Test', texts = [{ name = 'Text', gold = 'gold' }] }]\n\
        sources.here = { credit = 'Us', licence = 'CC0', from.folder = '.' }";
    fs::write(home.path().join("manifest.toml"), manifest).unwrap();
    for has_fingerprint in [false, true] {
        if has_fingerprint {
            run(&home, "export-model joint.toml --out joint.onnx");
        }
        let scored_on = |gold: String| {
            fs::write(home.path().join("gold"), gold).unwrap();
            evalatin(home.path(), "reproduce joint-onnx.toml --manifest .").output().unwrap()
        };
        let refusal = String::from_utf8(scored_on(part.concat()).stderr).unwrap();
        assert!(refusal.contains("the model was trained on Text"), "{refusal}");
        succeeded(Ok(scored_on(fs::read_to_string(sample.join("nepos.conllu")).unwrap())));
    }
}

#[test]
fn a_released_checkpoint_resumes_with_its_weights_and_its_history() {
    let (home, folder) = home_with_checkpoint();
    assert!(run(&home, "train transducer.toml").contains("resuming after epoch 2"));
    let unbroken = fixtures().join("format-1/cache/steps").join(RELEASED_TRANSDUCER);
    let [resumed, unbroken] =
        [folder, unbroken].map(|folder| read_training(&folder).unwrap().epochs);
    assert_eq!(resumed.len(), unbroken.len());
    for (resumed, unbroken) in resumed.iter().zip(&unbroken).take(2) {
        assert_eq!(resumed.validation_loss, unbroken.validation_loss);
    }
    // Untrained weights get no lemma right.
    assert!(resumed[2].validation[&Task::Lemma].correct > 0);
}

#[test]
fn a_damaged_model_or_checkpoint_is_made_again() {
    let zero_the_end = |file: &Path| {
        let mut bytes = fs::read(file).unwrap();
        bytes.iter_mut().rev().take(4000).for_each(|byte| *byte = 0);
        fs::write(file, bytes).unwrap();
    };
    let (home, folder) = home_with_checkpoint();
    let checkpoint = folder.join("checkpoint.safetensors");
    let saved = fs::read(&checkpoint).unwrap();
    evalatin::storage::checkpoint::save(&checkpoint, |path| fs::write(path, &saved)).unwrap();
    zero_the_end(&checkpoint);
    assert!(run(&home, "train transducer.toml").contains("its checkpoint is damaged"));

    let whole = fs::read(folder.join("model.safetensors")).unwrap();
    zero_the_end(&folder.join("model.safetensors"));
    assert!(
        run(&home, "train transducer.toml").contains("model.safetensors is missing or damaged")
    );
    assert!(fs::read(folder.join("model.safetensors")).unwrap() == whole);
}

/// What a step made: digests of what is exact, and figures of what depends on a CPU's rounding.
fn summary(folder: &Path) -> Value {
    let mut summary = BTreeMap::new();
    for file in visible_files(folder).unwrap() {
        let name = file.strip_prefix(folder).unwrap().to_str().unwrap();
        let value = match name.rsplit('/').next().unwrap() {
            "done.json" | "worker.log" => continue,
            // It holds rounded vectors, and the model's figures follow from the rest of it.
            "lexicon.bin" => continue,
            "training.json" => {
                let training = read_training(folder).unwrap();
                let epochs = training.by_model("").into_iter().flat_map(|(_, model)| &model.epochs);
                epochs.map(|epoch| epoch.validation_loss).collect()
            }
            "predictions.json" if summary_has_probabilities(folder) => {
                let words =
                    read_draws(folder).unwrap().concat().into_iter().flat_map(|text| text.0);
                json!(words.flatten().map(|one| one.probability.unwrap().get()).sum::<f64>())
            }
            // Bacon's holds the spread of the vectors.
            "model.json" => json!(read_json::<Value>(&file).unwrap()["network"].to_string()),
            _ if name.ends_with(".safetensors") => {
                let tensors = Tensors::load(&file).unwrap().0.into_values();
                json!(tensors.map(|it| it.abs().sum(Kind::Double).double_value(&[])).sum::<f64>())
            }
            _ => json!(Digest::of_file(&file).unwrap()),
        };
        summary.insert(name.to_owned(), value);
    }
    json!(summary)
}

fn summary_has_probabilities(folder: &Path) -> bool {
    read_draws(folder).unwrap()[0][0].0[0][0].probability.is_some()
}

fn is_close(a: &Value, b: &Value) -> bool {
    /// Four epochs of a tiny network carry a CPU's rounding no further than this.
    const TOLERANCE: f64 = 2e-3;
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_close(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.iter().all(|(key, value)| is_close(value, &b[key]))
        }
        _ => match a.as_f64().zip(b.as_f64()) {
            Some((a, b)) => (a - b).abs() <= TOLERANCE * b.abs(),
            None => a == b,
        },
    }
}

/// A step's revision is part of its folder's name, so a folder of one name must always hold the same.
#[test]
fn a_step_makes_what_it_always_has_unless_its_revision_is_new() {
    let home = home(None);
    run(&home, &format!("reproduce {TRAINED} {EXPORTED} --submissions new"));
    let file = fixtures().join("revisions.json");
    let pinned: BTreeMap<String, Value> = read_json(&file).unwrap();
    let mut made = BTreeMap::new();
    for folder in steps(home.path(), "") {
        let name = folder.file_name().unwrap().to_str().unwrap().to_owned();
        let released = fixtures().join("format-1/cache/steps").join(&name);
        let now = summary(&folder);
        let before =
            pinned.get(&name).cloned().or_else(|| released.exists().then(|| summary(&released)));
        if let Some(before) = &before {
            assert!(is_close(&now, before), "{name} was {before} and is {now}; raise its revision");
        }
        made.insert(name, before.unwrap_or(now));
    }
    if env::var_os("UPDATE_REVISIONS").is_some() {
        fs::write(&file, format!("{:#}\n", json!(made))).unwrap();
    } else {
        assert!(
            made.keys().eq(pinned.keys()),
            "a step has a new revision; set UPDATE_REVISIONS=1 once"
        );
    }
}
