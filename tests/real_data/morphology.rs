//! The built-in model's features, on the small inputs in `tests/cases/features`.

use std::fs;
use std::path::Path;

use evalatin::corpus::{Task, features};

use crate::shipped::{output, tagged_with};

/// Each case's file, and words of it with what they must have: a lemma, values of features, or after
/// `!` a feature or a value that they must lack.
const CASES: [(&str, &str); 16] = [
    ("false-enclitic", "vite uita; eterne aeternus Gender=Fem"),
    ("foret", "foret Mood=Sub Tense=Past"),
    ("fused-noun", "patremfamilias paterfamilias Case=Acc; Iurisiurandi iusiurandum Case=Gen"),
    ("future-perfect", "rediero Aspect=Perf Tense=Fut Person=1"),
    ("gender-sets", "Scipio Gender=Masc; Iuno Gender=Fem; Virgo Gender=Fem; omnem Gender=Fem"),
    ("gerund-voice", "scribendi VerbForm=Ger Voice=Act; Docendo VerbForm=Ger Voice=Act"),
    ("greek-name-neuter", "Solon Gender=Masc; Amphitryon Gender=Masc"),
    ("imo", "Imo immo; imo immo"),
    ("ipse-prontype", "Ipse PronType=Dem"),
    ("is-person", "eum Case=Acc Gender=Masc !Person; eius !Person; eorum !Person; Id Gender=Neut"),
    (
        "noun-gender",
        "Soror Gender=Fem; Senex Gender=Masc; Poeta Gender=Masc; Maiestas Gender=Fem; \
         Imber Gender=Masc; Humus Gender=Fem",
    ),
    ("placeholder-lemma", "Luc. !Case; Rom. !Case"),
    ("rare-nominal-bundle", "mearum Case=Gen Gender=Fem; duarum Case=Gen Gender=Fem"),
    (
        "rare-verb-bundle",
        "videbitis Person=2 Number=Plur Tense=Fut; eritis Person=2 Number=Plur Tense=Fut; \
         faciebam Person=1 Tense=Past; potuero Aspect=Perf Tense=Fut; \
         sequamini Mood=Sub Person=2 Number=Plur; Scitote Mood=Imp Number=Plur",
    ),
    ("se-plural", "se Case=Acc !Number"),
    ("unus-plural", "Unam Case=Acc Number=Sing Gender=Fem; Unus Case=Nom Number=Sing"),
];

fn text(case: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/features");
    fs::read_to_string(folder.join(case).with_extension("txt")).unwrap()
}

fn all_cases() -> String {
    CASES.map(|(case, _)| text(case)).join("\n")
}

pub fn words_get_the_features_of_their_forms() {
    let document = tagged_with(&all_cases(), "");
    for expectation in CASES.iter().flat_map(|(_, words)| words.split("; ")) {
        let (form, wanted) = expectation.split_once(' ').unwrap();
        let word = document.words().find(|word| word.form == form).unwrap();
        let given = word.label(Task::Feats);
        for one in wanted.split(' ') {
            let is_met = match one.strip_prefix('!') {
                Some(name) => features::value(given, name).is_none(),
                None => word.lemma() == one || features::items(given).any(|item| item == one),
            };
            assert!(is_met, "{expectation}: it has {} {given}", word.lemma());
        }
    }
    assert!(document.labels(Task::Feats).all(|given| !given.contains(',')));
    assert!(document.labels(Task::Lemma).all(|lemma| !lemma.contains("breuiata")));
    assert!(!output(&text("false-enclitic"), "").contains("Enclitic"));
}

pub fn features_do_not_depend_on_the_conventions() {
    let [of_2020, of_ud] = ["2020", "ud"].map(|conventions| {
        let document = tagged_with(&all_cases(), &format!("--conventions {conventions}"));
        let names = ["Case", "Number", "Gender", "Person", "Tense"];
        let values = |given| names.map(|name| features::value(given, name).map(String::from));
        Vec::from_iter(document.labels(Task::Feats).map(values))
    });
    assert_eq!(of_2020, of_ud);
}

pub fn doubts_about_features_and_lemmas_are_shown() {
    let sentence = "Hostibus cessit et blorpificationem uidit.";
    let conllu = output(sentence, "--confidence --alternatives 2");
    let line =
        |form: &str| conllu.lines().find(|line| line.contains(&format!("\t{form}\t"))).unwrap();
    let open_case = line("Hostibus");
    assert!(open_case.contains("FeatsConfidence=0."), "{open_case}");
    assert!(
        open_case.contains("Case=Dat") && open_case.contains("FeatsAlternatives=Case:Abl/")
            || open_case.contains("Case=Abl") && open_case.contains("FeatsAlternatives=Case:Dat/"),
        "{open_case}"
    );
    assert!(line("blorpificationem").contains("GuessedLemma=Yes"));
    assert_eq!(output(sentence, "").matches("GuessedLemma=Yes").count(), 1);
    assert_eq!(output(sentence, "--format text").matches("[guessed lemma]").count(), 1);
}

pub fn the_text_format_parses_as_a_latinist_does() {
    assert_eq!(
        output("Me videbitis.", "--format text"),
        "Me         ego    pronoun, accusative singular\n\
         videbitis  video  verb, 2nd plural future indicative active\n\n"
    );
    assert!(output("videbitis", "--format text --lemmas u").contains("  uideo  "));
}

/// The case that a form gets in a sentence.
fn case(sentence: &str, form: &str) -> String {
    let document = tagged_with(sentence, "");
    let word = document.words().find(|word| word.form == form).unwrap();
    features::value(word.label(Task::Feats), "Case").unwrap().to_owned()
}

pub fn nihil_and_greek_names_get_the_case_of_their_place() {
    assert_eq!(case("Nihil dico.", "Nihil"), "Acc");
    assert_eq!(case("Nihil mihi deest.", "Nihil"), "Nom");
    assert_eq!(case("Respondit autem Barnabas.", "Barnabas"), "Nom");
}

pub fn a_word_alone_after_a_comma_is_likelier_to_be_a_vocative() {
    assert_eq!(case("Quid agis, Pompei?", "Pompei"), "Voc");
    assert_eq!(case("Quo usque tandem abutere, Catilina, patientia nostra?", "Catilina"), "Voc");
    assert_eq!(case("Castra Pompei, quae prope erant, cepit.", "Pompei"), "Gen");
    assert_eq!(case("Vidi milites, duces, reges.", "duces"), "Acc");
}
