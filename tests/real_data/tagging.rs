//! `--lexicon` and `--out` with the built-in model, and `--format tei` on real editions.

use std::fs;

use evalatin::corpus::{Document, Task};

use crate::tei_round_trip::{checked_output, without_tokens};
use crate::{dataset, evalatin, printed};

/// The labels are a stand-in's. They decide nothing about the markup, and the network would need minutes.
pub fn all_of_perseus_comes_back_reversible_and_stable() {
    let dataset = dataset();
    let source = dataset.source("perseus").unwrap();
    let names = Vec::from_iter(source.files());
    assert_eq!(names.len(), 173);
    let words_in = |name: &&str| {
        let input = String::from_utf8(source.read(name).unwrap().into_owned()).unwrap();
        checked_output(name, &input).matches("<w ").count()
    };
    let words: usize = names.iter().map(words_in).sum();
    assert!(words > 3_000_000, "{words}");
}

pub fn a_folder_of_tei_gets_the_models_labels_though_one_file_fails() {
    let home = tempfile::tempdir().unwrap();
    let tei = "<TEI><text><l>Arma <hi>v</hi>irumque cano,</l></text></TEI>\r\n";
    fs::create_dir(home.path().join("in")).unwrap();
    fs::write(home.path().join("in/a.xml"), "<TEI><text></TEI>").unwrap();
    fs::write(home.path().join("in/b.xml"), tei).unwrap();
    let run = evalatin(home.path(), "tag in --format tei --out out");
    let stderr = String::from_utf8(run.stderr).unwrap();
    assert_eq!(run.status.code(), Some(1));
    assert!(stderr.contains("error: 1 of 2 inputs failed:\n  in/a.xml: line 1"), "{stderr}");
    assert!(!home.path().join("out/a.xml").exists());

    let output = fs::read_to_string(home.path().join("out/b.xml")).unwrap();
    assert!(output.contains("<w lemma=\"uir\" pos=\"NOUN\" msd=\"Case=Acc|"), "{output}");
    assert_eq!(without_tokens(&output), tei);
    for options in ["", " --replace-labels"] {
        assert_eq!(printed(home.path(), &format!("tag out/b.xml --format tei{options}")), output);
    }
}

/// The expected labels are model-labelled.
pub fn the_model_chooses_among_a_lexicons_entries() {
    let home = tempfile::tempdir().unwrap();
    let rows = "form,lemma,upos,feats\nrosae,rosa,NOUN,Case=Gen\nrosae,rosa,NOUN,Case=Nom\n\
                canis,canus\ncanis,cano\nlegi,lex\nlegi,lego2\nest,esse\n\
                Tunberctum,Tunberht,PROPN\nuenio,uenio,NOUN\nAug.,Augustinus,PROPN\n\
                Maria,Maria,PROPN\n";
    fs::write(home.path().join("mine.csv"), rows).unwrap();
    let cases = [
        ("Tu carmen canis.", 2, "cano VERB", "Person=2"),
        ("Senex capillis canis sedet.", 2, "canus ADJ", "Number=Plur"),
        ("Librum tuum heri legi.", 3, "lego2 VERB", "Voice="),
        ("Rosae pulchrae sunt.", 0, "rosa NOUN", "Case=Nom"),
        ("Odor rosae placet.", 1, "rosa NOUN", "Case=Gen"),
        ("Lux est in mundo.", 1, "esse ", "Person=3"),
        ("Rex Tunberctum episcopum uocauit.", 1, "Tunberht PROPN", "Case=Acc"),
        ("Regem Tunberctumque uocauit.", 1, "Tunberht PROPN", ""),
        ("Ego Romam uenio.", 2, "uenio NOUN", "Case="),
        ("Sic dicit Aug. Hieronymo scribens.", 2, "Augustinus PROPN", "Abbr=Yes"),
        ("Venit Maria Magdalene.", 1, "Maria PROPN", "Gender=Fem"),
    ];
    fs::write(home.path().join("a.txt"), cases.map(|(text, ..)| text).join("\n\n")).unwrap();
    let output = printed(home.path(), "tag a.txt --lexicon mine.csv");
    let (document, _) = Document::read("output", output.as_bytes()).unwrap();
    assert_eq!(document.sentences().count(), cases.len());
    assert!(!output.contains("GuessedLemma"), "{output}");
    for (words, (text, index, labels, feature)) in document.sentences().zip(cases) {
        let word = document.word(words.start + index);
        let given = format!("{} {} {}", word.lemma(), word.upos(), word.label(Task::Feats));
        assert!(given.starts_with(labels) && given.contains(feature), "{text} {given}");
    }
}
