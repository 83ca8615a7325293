//! The GPU's code, run on the CPU; and what is said of a GPU that cannot be used.

use std::fs;
use std::num::NonZeroUsize;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::slice;

use evalatin::architecture::read_training;
use evalatin::corpus::Sentence;
use evalatin::runtime::protocol::{JOB, Job, Work};
use evalatin::runtime::{Backend, Runtime};
use evalatin::storage::{Cache, write_json};
use evalatin_systems::nn::Mode;
use evalatin_systems::train::Trainable;
use evalatin_systems::{Model, Network};
use tch::Tensor;

use crate::released::{
    TRAINED, assert_as_released, home, home_with_all_models, home_with_checkpoint, run,
};
use crate::support::{evalatin, sample, sole_use_of_libtorch, steps, succeeded};
use crate::{bacon, joint, nmt, transducer};

/// A batch's loss, and its gradient for each weight.
fn outcome(system: impl Trainable, sentences: &[Sentence]) -> Vec<Tensor> {
    let examples = system.examples(sentences);
    let loss = system.loss(&Vec::from_iter(&examples), Mode::Evaluate);
    let weights = Vec::from_iter(system.parameters().tensors.0.values());
    let gradients = Tensor::run_backward(&[&loss], &weights, false, false);
    gradients.iter().map(|gradient| gradient.to_dense(None, false)).chain([loss]).collect()
}

fn assert_backends_agree<N: Network>(model: &Model<N>, outcome: impl Fn(&Model<N>) -> Vec<Tensor>) {
    let _turn = sole_use_of_libtorch();
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path()).unwrap();
    let emulated = Model::load(folder.path(), Backend::Emulated).unwrap();
    let names = model.parameters.tensors.0.keys().map(String::as_str).chain(["loss"]);
    for ((name, own), emulated) in names.zip(outcome(model)).zip(outcome(&emulated)) {
        let scale = own.abs().max().double_value(&[]);
        assert!(own.allclose(&emulated, 0.0, 1e-4 * scale + 1e-6, false), "{name}");
    }
}

#[test]
fn losses_and_gradients_equal_those_of_the_cpus_own_code() {
    // No model below has learnt these, so their gradients are far from zero.
    let all = sample(tempfile::tempdir().unwrap().path()).training().unwrap().concat();
    let sentences = &all[12..16];
    let beam = NonZeroUsize::MIN;
    let bacon::Fixture { model, words, .. } = &bacon::trained(0);
    assert_backends_agree(model, |model| {
        outcome(evalatin_systems::bacon::Tagger::with_fasttext(model, words), sentences)
    });
    let brief = "schedule.max_epochs=2";
    for recipe in ["sdc", "ddc"] {
        let (model, sentences) = &transducer::trained(recipe, brief);
        assert_backends_agree(model, |model| {
            outcome(evalatin_systems::transducer::Analyser { model, beam }, sentences)
        });
    }
    let (models, own) = &nmt::trained();
    for model in models {
        assert_backends_agree(model, |model| {
            let models = slice::from_ref(model);
            outcome(evalatin_systems::nmt::Translator { models, beam }, own)
        });
    }
    let (model, settings, _) = &joint::trained();
    assert_backends_agree(model, |model| {
        outcome(evalatin_systems::joint::Tagger { model, training: &settings.training }, sentences)
    });
}

#[test]
fn models_of_the_cpu_predict_the_same() {
    let home = home_with_all_models();
    run(&home, &format!("reproduce {TRAINED} --submissions new --device emulated"));
    assert_as_released(&home, &["bacon", "transducer", "nmt", "joint"]);
}

#[test]
fn every_architecture_trains_as_on_the_cpu_and_without_a_warning() {
    let homes = ["cpu", "emulated"].map(|device| {
        let home = home(None);
        // Dropout draws other numbers for another layout of its input.
        let settings = "--set network.dropout=0 --set network.grapheme_dropout=0";
        run(&home, &format!("reproduce {TRAINED} --device {device} {settings} --submissions new"));
        home
    });
    let folders = steps(homes[1].path(), "training");
    assert_eq!(folders.len(), 6);
    for folder in folders {
        let on_cpu = homes[0].path().join("steps").join(folder.file_name().unwrap());
        let [ours, theirs] = [&folder, &on_cpu].map(|folder| read_training(folder).unwrap());
        for ((name, ours), (_, theirs)) in ours.by_model("").into_iter().zip(theirs.by_model("")) {
            for (ours, theirs) in ours.epochs.iter().zip(&theirs.epochs) {
                assert_eq!(ours.device, "emulated");
                let gap = (ours.validation_loss / theirs.validation_loss - 1.0).abs();
                assert!(gap < 1e-3, "{}{name}: {gap}", folder.display());
            }
        }
        assert_eq!(fs::read_to_string(folder.join("worker.log")).unwrap_or_default(), "");
    }
}

#[test]
fn a_checkpoint_of_the_cpu_resumes() {
    let [own, emulated] = ["cpu", "emulated"].map(|device| {
        let (home, folder) = home_with_checkpoint();
        let log = run(&home, &format!("train transducer.toml --device {device}"));
        assert!(log.contains("resuming after epoch 2"), "{log}");
        read_training(&folder).unwrap().epochs.pop().unwrap()
    });
    assert!((own.validation_loss / emulated.validation_loss - 1.0).abs() < 1e-3);
}

/// Builds a stand-in for NVIDIA's driver, with one card, in a folder.
fn mock_driver(folder: &Path, status: i32, cuda: i32, capability: i32) {
    let source = format!(
        "int cuInit(unsigned flags) {{ return {status}; }}
         int cuDriverGetVersion(int *out) {{ *out = {cuda}; return 0; }}
         int cuDeviceGetCount(int *out) {{ *out = 1; return 0; }}
         int cuDeviceGet(int *out, int index) {{ *out = index; return 0; }}
         int cuDeviceGetAttribute(int *out, int key, int device) {{ *out = key == 75 ? {capability} : 0; return 0; }}
         int cuDeviceTotalMem_v2(unsigned long *out, int device) {{ *out = 1UL << 34; return 0; }}
         int cuGetErrorString(int status, const char **out) {{ *out = \"a mismatch\"; return 0; }}"
    );
    fs::write(folder.join("driver.c"), source).unwrap();
    let arguments = ["-shared", "-fPIC", "-o", "libcuda.so.1", "driver.c"];
    succeeded(Command::new("cc").args(arguments).current_dir(folder).output());
}

#[test]
fn a_card_that_cannot_be_used_is_explained() {
    for (status, cuda, capability, cause) in [
        (0, 12_040, 9, "for CUDA 12.4, and libtorch needs 13.0; install driver 580"),
        (0, 13_000, 7, "GPU 0 has compute capability 7.0"),
        (803, 13_000, 9, "error 803 (a mismatch)"),
    ] {
        let home = home(None);
        mock_driver(home.path(), status, cuda, capability);
        let train = |device| {
            let arguments = format!("train transducer.toml --device {device}");
            evalatin(home.path(), &arguments).env("LD_LIBRARY_PATH", home.path()).output()
        };
        let refused = train("cuda").unwrap();
        assert_eq!(refused.status.code(), Some(1));
        assert!(String::from_utf8(refused.stderr).unwrap().contains(cause), "{cause}");
        let [_, log] = succeeded(train("auto"));
        assert!(log.contains("networks run on the CPU, since") && log.contains(cause), "{log}");
    }
}

#[test]
fn a_runtime_for_cuda_12_is_content_with_a_driver_for_it() {
    let home = home(None);
    mock_driver(home.path(), 0, 12_040, 9);
    let installed = Runtime::find(&Cache::from_env().unwrap()).unwrap();
    let runtime = home.path().join("torch");
    fs::create_dir(&runtime).unwrap();
    symlink(installed.root().join("lib"), runtime.join("lib")).unwrap();
    symlink(installed.root().with_file_name("nvidia"), home.path().join("nvidia")).unwrap();
    fs::write(runtime.join("version.py"), "__version__ = '2.11.0+cu128'").unwrap();

    let mut command = evalatin(home.path(), "train transducer.toml --device cuda");
    let output = command.env("LIBTORCH", runtime).env("LD_LIBRARY_PATH", home.path()).output();
    // The mock passes the driver's check, and only libtorch itself finds that it has no card.
    let stderr = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(stderr.contains("cannot be used: libtorch"), "{stderr}");
}

#[test]
fn a_job_whose_card_has_become_unusable_fails_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    mock_driver(folder.path(), 803, 13_000, 9);
    let job = Job {
        settings: serde_json::Value::Null,
        backend: Backend::Cuda(0),
        inputs: Default::default(),
        work: Work::Predict(Vec::new()),
    };
    write_json(&folder.path().join(JOB), &job).unwrap();
    let mut worker = Command::new(env!("CARGO_BIN_EXE_evalatin-worker"));
    let output = worker.arg(folder.path()).env("LD_LIBRARY_PATH", folder.path()).output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(
        stderr.starts_with("error: CUDA device 0 cannot be used") && stderr.contains("803"),
        "{stderr}"
    );
}
