//! The joint system with features, on the sample with made-up ones.

use std::fs;
use std::path::Path;

use evalatin::architecture::read_training;
use evalatin::storage::Digest;
use evalatin::submission::Predictions;
use tempfile::TempDir;

use crate::released::stored;
use crate::support::{evalatin, steps, succeeded};

const RECIPE: &str = "extends = 'joint-closed'\nvectors.width = 8\n\
    network = { embeddings = 16, hidden = 16, members = 2, dropout = 0.0 }\n\
    schedule = { max_epochs = 12, batch_size = 60, learning_rate = 0.02, precision = 'fp32' }";
const EXPORTED: &str =
    "format = 1\narchitecture = 'onnx'\nonnx = { model = 'model.onnx', n_best = 3 }";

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
    fs::write(home.path().join("exported.toml"), EXPORTED).unwrap();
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

/// The sample task, which has no features, and a corpus that gives `omnem` two genders.
fn task_that_borrows() -> TempDir {
    let home = task();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../sample");
    for name in ["vulgate", "prose", "john", "nepos", "catullus"] {
        let file = format!("labelled/{name}.conllu");
        fs::copy(sample.join(&file), home.path().join("task").join(file)).unwrap();
    }
    let sentence = |(noun, gender): (&str, &str)| {
        format!(
            "1\tomnem\tomnis\tDET\t_\tCase=Acc|Gender=Fem,Masc|Number=Sing\t_\t_\t_\t_\n\
             2\t{noun}\t{noun}\tNOUN\t_\tCase=Acc|Gender={gender}|Number=Sing\t_\t_\t_\t_\n\n"
        )
    };
    let nouns = [("rosam", "Fem"), ("hortum", "Masc"), ("hostem", "Fem,Masc")];
    let corpus = nouns.map(sentence).concat().repeat(60);
    let source =
        "[sources.other]\ncredit = 'Us'\nlicence = 'CC0'\nfrom.folder = '.'\nchecksums = 'sums'";
    let manifest = fs::read_to_string(sample.join("manifest.toml")).unwrap();
    for (name, text) in [
        ("task/sums", format!("{}  other.conllu\n", Digest::of(&corpus))),
        ("task/other.conllu", corpus),
        ("task/manifest.toml", format!("{manifest}\n{source}")),
        ("trained.toml", format!("{RECIPE}\ndata.corpora = ['other']")),
        ("text.txt", "omnem rosam\nomnem hortum\nomnem hostem\nIn principio erat verbum".into()),
    ] {
        fs::write(home.path().join(name), text).unwrap();
    }
    home
}

#[test]
fn borrowed_features_have_the_gender_in_context_under_either_conventions() {
    let home = task_that_borrows();
    run(&home, "export-model trained.toml --out model.onnx");
    for task in ["evalatin-2020", "evalatin-2022"] {
        let command = format!("tag text.txt --from lines --model model.onnx --manifest {task}");
        let [tagged, _] = succeeded(evalatin(home.path(), &command).output());
        let genders = tagged.lines().filter(|line| line.contains("\tomnem\t"));
        let genders = genders.map(|line| line.split('|').nth(1).unwrap());
        assert!(genders.eq(["Gender=Fem", "Gender=Masc", "Gender=Masc"]), "{tagged}");
    }
}

#[test]
fn an_export_that_borrows_features_gives_the_probabilities_of_its_network() {
    let home = task_that_borrows();
    run(&home, "export-model trained.toml --out model.onnx");
    fs::write(home.path().join("exported.toml"), EXPORTED).unwrap();
    run(&home, "reproduce trained.toml exported.toml --submissions runs");
    let [trained, exported] = ["trained", "exported"].map(|name| stored(home.path(), "runs", name));
    let words = |texts: Vec<Predictions>| texts.into_iter().flat_map(|text| text.0);
    for (trained, exported) in words(trained).zip(words(exported)) {
        let [a, b] = [trained, exported].map(|word| word[0].probability.unwrap().0);
        assert!(a.abs_diff(b) <= 3, "{a} {b}");
    }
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
