//! The joint system with features, on the sample with made-up ones.

use std::fs;
use std::path::Path;

use evalatin::architecture::read_training;
use tempfile::TempDir;

use crate::support::{evalatin, steps, succeeded};

const RECIPE: &str = "extends = 'joint-closed'\nvectors.width = 8\n\
    network = { embeddings = 16, hidden = 16, members = 2, dropout = 0.0 }\n\
    schedule = { max_epochs = 12, batch_size = 60, learning_rate = 0.02, precision = 'fp32' }";

/// A noun's features follow from its last letter, and each `et` is an enclitic.
fn with_features(conllu: &str) -> String {
    let line = |line: &str| {
        let mut fields = Vec::from_iter(line.split('\t'));
        match fields[..] {
            [_, form, _, "NOUN", ..] if form.ends_with('m') => fields[5] = "Case=Acc|Number=Sing",
            [_, _, _, "NOUN", ..] => fields[5] = "Case=Nom",
            [_, "et", ..] => fields[1..4].copy_from_slice(&["-ne", "ne", "CCONJ"]),
            _ => {}
        }
        fields.join("\t") + "\n"
    };
    conllu.lines().map(line).collect()
}

fn task() -> TempDir {
    let home = tempfile::tempdir().unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sample");
    for path in evalatin::storage::visible_files(&sample).unwrap() {
        let text = fs::read_to_string(&path).unwrap();
        let text = match path.extension().and_then(|it| it.to_str()) {
            Some("toml") => {
                format!("tasks = ['lemma', 'pos', 'feats']\nconventions.scheme = 'ud'\n{text}")
            }
            Some("conllu") => with_features(&text),
            _ => text,
        };
        let copy = home.path().join("task").join(path.strip_prefix(&sample).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, text).unwrap();
    }
    fs::write(home.path().join("trained.toml"), RECIPE).unwrap();
    home
}

fn run(home: &TempDir, arguments: &str) -> String {
    let [stdout, _] =
        succeeded(evalatin(home.path(), &format!("{arguments} --manifest task")).output());
    stdout
}

#[test]
fn they_are_learnt_and_an_export_gives_the_same_labels() {
    let home = task();
    run(&home, "export-model trained.toml --out model.onnx");
    let recipe = "format = 1\narchitecture = 'onnx'\nonnx = { model = 'model.onnx', n_best = 3 }";
    fs::write(home.path().join("exported.toml"), recipe).unwrap();
    run(&home, "reproduce trained.toml exported.toml");
    let [trained, exported] = ["trained", "exported"].map(|name| {
        run(&home, &format!("export {name} --out {name}"));
        let files = evalatin::storage::visible_files(&home.path().join(name)).unwrap();
        String::from_iter(files.iter().map(|file| fs::read_to_string(file).unwrap()))
    });
    let differing = trained.lines().zip(exported.lines()).filter(|(a, b)| a != b).count();
    // Two labels that are nearly as likely may swap places.
    assert!(trained.lines().count() == exported.lines().count() && differing <= 2, "{differing}");
    assert!(trained.contains("um\t_\t_\t_\tCase=Acc|Number=Sing\t"), "{trained}");
}

#[test]
fn the_gpus_code_learns_them_as_the_cpus_does() {
    let [own, emulated] = ["cpu", "emulated"].map(|device| {
        let home = task();
        run(&home, &format!("train trained.toml --set schedule.max_epochs=1 --device {device}"));
        read_training(&steps(home.path(), "training")[0]).unwrap().epochs[0].validation_loss
    });
    assert!((own / emulated - 1.0).abs() < 1e-3, "{own} {emulated}");
}
