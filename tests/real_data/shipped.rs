//! The model that is built in, as users run it.

use std::io::Write;
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};

use evalatin::architecture::exported::Onnx;
use evalatin::corpus::{Document, Task};
use evalatin::onnx::{ModelFile, SHIPPED};
use evalatin::runtime::OnnxRuntime;
use evalatin::submission::score_predictions;
use evalatin::system::predict;

use crate::dataset;
use crate::stored::store;

pub fn runtime() -> Option<OnnxRuntime> {
    OnnxRuntime::find(&dataset().fetcher.cache).ok()
}

fn tagged(text: &str) -> Document {
    let mut command = Command::new(env!("CARGO_BIN_EXE_evalatin"));
    let mut tag = command.arg("tag").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    tag.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = tag.wait_with_output().unwrap();
    let (document, quirks) = Document::read("output", &*output.stdout).unwrap();
    assert!(output.status.success() && quirks.is_empty());
    document
}

/// Each word's lemma and tag.
fn labels(text: &str) -> String {
    Vec::from_iter(tagged(text).words().map(|word| format!("{}/{}", word.lemma(), word.upos())))
        .join(" ")
}

pub fn it_scores_as_its_stored_run() {
    let dataset = dataset();
    let stored = store().get("joint-shipped").unwrap().record;
    let file = ModelFile::shipped().unwrap();
    assert_eq!(
        stored.provenance.data["model"], file.digest,
        "run `evalatin reproduce joint-shipped`"
    );
    let mut system = Onnx::new(runtime().unwrap().load().unwrap(), &file).unwrap();
    let label = |(_, text): &(&str, Document)| {
        predict(&mut system, &text.blind(), NonZeroUsize::MIN).unwrap()
    };
    let predictions: Vec<_> = dataset.all_blind().unwrap().iter().map(label).collect();
    let scores = score_predictions(&dataset, dataset.manifest.texts(), &predictions).unwrap();
    for split in &dataset.manifest.splits {
        for task in Task::BASIC {
            let [now, then] =
                [&scores, stored.scorecard()].map(|card| card.mean(split, task).unwrap());
            assert!((now - then).abs() <= 0.05, "{} {task}: {now} against {then}", split.name);
        }
    }
}

pub fn it_is_small_and_its_sources_allow_its_licence() {
    let card = ModelFile::shipped().unwrap().card;
    assert!(SHIPPED.unwrap().len() <= 20_000_000);
    assert_eq!(card.licence.as_deref(), Some("CC BY-NC-SA 4.0"));
    for source in card.sources {
        assert!(
            source.licence.starts_with("CC BY-NC-SA") || source.licence == "Public Domain Mark",
            "{source:?}"
        );
    }
}

pub fn spelling_does_not_change_the_labels() {
    let gallia = "Gallia est omnis diuisa in partes tres";
    for (typed, plain) in [
        (
            "Arma virumque canō, Trōiae quī prīmus ab ōrīs.",
            "Arma uirumque cano, Troiae qui primus ab oris.",
        ),
        ("Per Jesum Christum", "Per Iesum Christum"),
        ("GALLIA EST OMNIS DIVISA IN PARTES TRES", gallia),
        ("GALLIA EST OMNIS DIVISA", "Gallia est omnis diuisa"),
        ("cælum", "caelum"),
    ] {
        assert_eq!(labels(typed), labels(plain));
        let forms: String = tagged(typed).words().map(|word| word.form).collect();
        assert_eq!(forms, typed.replace(' ', ""));
    }
    assert_eq!(labels("Arma virumque canō,"), "arma/NOUN uir/NOUN cano/VERB ,/PUNCT");
}

pub fn abbreviations_and_false_enclitics_stay_whole() {
    let date = tagged("C. Iulius a. d. III Kal. Ian. uenit.");
    assert_eq!(
        (date.sentences().count(), date.word(0).lemma(), date.word(4).lemma()),
        (1, "Gaius", "numerus_romanus")
    );
    let words = tagged("in fine atque ille quoque");
    assert!(words.labels(Task::Lemma).eq(["in", "finis", "atque", "ille", "quoque"]));
}

pub fn odd_input_gets_an_answer() {
    assert_eq!(tagged(&"et tu ".repeat(2500)).words().len(), 5000);
    assert_eq!(tagged(&"a".repeat(1000)).words().len(), 1);
    assert_eq!(labels("λόγος 1492"), "uox_graeca/X num_arab/NUM");
}
