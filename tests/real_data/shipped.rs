//! The model that is built in, as users run it.

use std::io::Write;
use std::iter;
use std::process::{Command, Stdio};

use evalatin::corpus::{Document, Task};
use evalatin::onnx::{ModelFile, SHIPPED};
use evalatin::runtime::OnnxRuntime;
use evalatin::submission::Submission;

use crate::stored::store_of;
use crate::{TASKS, dataset, dataset_of, printed};

pub fn runtime() -> Option<OnnxRuntime> {
    OnnxRuntime::find(&dataset().fetcher.cache).ok()
}

/// What `tag` writes for a text, with options that spaces separate.
pub fn output(text: &str, options: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_evalatin"));
    command.arg("tag").args(options.split_whitespace());
    let mut tag = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    tag.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = tag.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

pub fn tagged_with(text: &str, options: &str) -> Document {
    let (document, quirks) = Document::read("output", output(text, options).as_bytes()).unwrap();
    assert!(quirks.is_empty());
    document
}

pub fn tagged(text: &str) -> Document {
    tagged_with(text, "")
}

/// Each word's lemma and tag.
pub fn labels(text: &str) -> String {
    Vec::from_iter(tagged(text).words().map(|word| format!("{}/{}", word.lemma(), word.upos())))
        .join(" ")
}

/// A run is refused on a text that the model has learnt, so this checks the guard too.
pub fn it_scores_as_its_stored_runs() {
    let home = tempfile::tempdir().unwrap();
    let digest = ModelFile::shipped().unwrap().digest;
    for name in TASKS {
        printed(
            home.path(),
            &format!("reproduce joint-shipped --manifest {name} --submissions {name}"),
        );
        let now = Submission::open(&home.path().join(name).join("joint-shipped")).unwrap().record;
        let then = store_of(name).get("joint-shipped").unwrap().record;
        assert_eq!(then.provenance.data["model"], digest, "run `evalatin reproduce joint-shipped`");
        assert!(now.provenance.cautions.is_empty(), "{:?}", now.provenance.cautions);
        let manifest = dataset_of(name).manifest;
        for (split, &task) in
            manifest.splits.iter().flat_map(|split| iter::repeat(split).zip(&manifest.tasks))
        {
            let [now, then] = [&now, &then].map(|run| run.scorecard().mean(split, task).unwrap());
            assert!(
                (now - then).abs() <= 0.1,
                "{name} {} {task}: {now} against {then}",
                split.name
            );
        }
    }
}

pub fn it_is_small_and_its_sources_allow_its_licence() {
    let card = ModelFile::shipped().unwrap().card;
    assert!(SHIPPED.unwrap().len() <= 25_000_000);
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

/// The model remembers the forms that it has encoded, and `volvit` and `voluit` fold to one form.
pub fn a_sentence_gets_the_same_labels_after_others_as_alone() {
    let analyses = |text: &str| {
        let tagged = output(text, "--from lines --confidence --alternatives 3");
        let words = tagged.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
        let without_offsets = |word: &str| {
            let items = word.split(['\t', '|']).filter(|item| !item.starts_with("TokenRange="));
            Vec::from_iter(items).join(" ")
        };
        Vec::from_iter(words.map(without_offsets))
    };
    let sentence = "Vir fessus saxum magnum volvit";
    let alone = analyses(sentence);
    assert!(alone[4].starts_with("5 volvit uoluo "), "{alone:?}");
    // These fill several batches, which come first because their sentences are shorter.
    let earlier = "Vir saxum voluit\nmagnum uoluit\n".repeat(200);
    assert!(analyses(&(earlier + sentence)).ends_with(&alone));
}

pub fn a_capital_shows_a_name_that_is_also_a_form_of_a_common_word() {
    for (sentence, lemmas) in [
        ("Venit Maria", "uenio maria"),
        ("Ave Maria", "aueo maria"),
        ("Scripsit Innocentius", "scribo innocentius"),
        ("Vidit maria", "uideo mare"),
        ("Maria transiit", "mare transeo"),
        ("Venit a Cyrenis", "uenio ab cyrenae"),
        ("Liber I", "liber numerus_romanus"),
    ] {
        let given = Vec::from_iter(tagged(sentence).labels(Task::Lemma).map(str::to_lowercase));
        assert_eq!(given.join(" "), lemmas);
    }
    for sentence in ["Sancta Maria ora pro nobis", "Ave Maria gratia plena"] {
        let text = tagged(sentence);
        let name = text.word(1);
        assert_eq!(name.upos(), "PROPN", "{sentence}");
        assert!(name.label(Task::Feats).contains("Gender=Fem"), "{sentence}");
    }
}

pub fn odd_input_gets_an_answer() {
    assert_eq!(tagged(&"et tu ".repeat(2500)).words().len(), 5000);
    assert_eq!(tagged(&"a".repeat(1000)).words().len(), 1);
    assert_eq!(labels("λόγος 1492"), "uox_graeca/X num_arab/NUM");
}
