//! Says a word's tag and features as a Latinist does: `verb, 2nd plural future indicative active`.

use crate::corpus::{Upos, features};

/// The part of speech and the parse. The lemma tells whether a passive form is a deponent's.
pub(super) fn in_words(lemma: &str, tag: &str, all: &str) -> String {
    let part = Upos::from_name(tag).map(part_of_speech).unwrap_or(tag);
    let value = |name| features::value(all, name).unwrap_or_default();
    let said = |name| Vec::from_iter(value(name).split(',').map(|it| term(name, it))).join(" or ");
    let phrase = |words: &[&str]| {
        Vec::from_iter(words.iter().copied().filter(|it| !it.is_empty())).join(" ")
    };
    let is_deponent = lemma.ends_with("or") && value("Voice") == "Pass";
    let voice = &if is_deponent { "deponent".to_owned() } else { said("Voice") };
    let tense = tense(value("Tense"), value("Aspect"));
    let verb_form = match value("VerbForm") {
        _ if !value("Mood").is_empty() => {
            phrase(&[&said("Person"), &said("Number"), tense, &said("Mood"), voice])
        }
        "Inf" => phrase(&[tense, "infinitive", voice]),
        // Newer treebanks count the gerundive as the future passive participle.
        "Part" if tense == "future" && value("Voice") == "Pass" => "gerundive".to_owned(),
        "Part" => phrase(&[tense, voice, "participle"]),
        _ => said("VerbForm"),
    };
    let declension = match (value("Case"), value("VerbForm")) {
        ("", _) => String::new(),
        (_, "Ger") => said("Case"),
        _ => phrase(&[&said("Case"), &said("Number"), &said("Gender")]),
    };
    let parts = [part, &verb_form, &declension, &said("Degree"), &said("Abbr")];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")
}

fn part_of_speech(tag: Upos) -> &'static str {
    match tag {
        Upos::Adj => "adjective",
        Upos::Adp => "preposition",
        Upos::Adv => "adverb",
        Upos::Aux | Upos::Verb => "verb",
        Upos::Cconj | Upos::Sconj => "conjunction",
        Upos::Det => "determiner",
        Upos::Intj => "interjection",
        Upos::Noun => "noun",
        Upos::Num => "numeral",
        Upos::Part => "particle",
        Upos::Pron => "pronoun",
        Upos::Propn => "proper noun",
        Upos::Punct => "punctuation",
        Upos::Sym => "symbol",
        Upos::X => "other",
    }
}

/// UD parts a Latin tense into a time and an aspect, and gives a participle only the aspect.
fn tense(tense: &str, aspect: &str) -> &'static str {
    match (tense, aspect) {
        ("Pqp", _) => "pluperfect",
        ("Fut", "Perf") => "future perfect",
        (_, "Perf") | ("Past", "") => "perfect",
        ("Past" | "Imp", _) => "imperfect",
        ("Fut", _) | (_, "Prosp") => "future",
        ("Pres", _) | (_, "Imp" | "Inch") => "present",
        _ => "",
    }
}

/// The grammar's term for a value. One that it lacks stays as it is.
fn term<'a>(name: &str, value: &'a str) -> &'a str {
    match (name, value) {
        ("Case", "Nom") => "nominative",
        ("Case", "Voc") => "vocative",
        ("Case", "Acc") => "accusative",
        ("Case", "Gen") => "genitive",
        ("Case", "Dat") => "dative",
        ("Case", "Abl") => "ablative",
        ("Case", "Loc") => "locative",
        ("Number", "Sing") => "singular",
        ("Number", "Plur") => "plural",
        ("Gender", "Masc") => "masculine",
        ("Gender", "Fem") => "feminine",
        ("Gender", "Neut") => "neuter",
        ("Person", "1") => "1st",
        ("Person", "2") => "2nd",
        ("Person", "3") => "3rd",
        ("Mood", "Ind") => "indicative",
        ("Mood", "Sub") => "subjunctive",
        ("Mood", "Imp") => "imperative",
        ("Voice", "Act") => "active",
        ("Voice", "Pass") => "passive",
        ("VerbForm", "Ger") => "gerund",
        ("VerbForm", "Gdv") => "gerundive",
        ("VerbForm", "Sup" | "Conv") => "supine",
        ("Degree", "Pos") => "",
        ("Degree", "Cmp") => "comparative",
        ("Degree", "Abs" | "Sup") => "superlative",
        ("Degree", "Dim") => "diminutive",
        ("Abbr", "Yes") => "abbreviated",
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parse_is_in_the_order_of_the_schoolroom() {
        for case in [
            "uideo VERB Aspect=Imp|Mood=Ind|Number=Plur|Person=2|Tense=Fut|Voice=Act verb, 2nd plural future indicative active",
            "sum AUX Aspect=Imp|Mood=Sub|Number=Sing|Person=3|Tense=Past verb, 3rd singular imperfect subjunctive",
            "sequor VERB Aspect=Imp|VerbForm=Inf|Voice=Pass verb, present infinitive deponent",
            "amo VERB Aspect=Perf|Case=Nom|Gender=Fem|Number=Sing|VerbForm=Part|Voice=Pass verb, perfect passive participle, nominative singular feminine",
            "ago VERB Aspect=Prosp|Case=Gen|Number=Sing|VerbForm=Ger|Voice=Act verb, gerund, genitive",
            "bonus ADJ Case=Acc|Degree=Cmp|Gender=Fem,Masc|Number=Sing adjective, accusative singular feminine or masculine, comparative",
            "in ADP AdpType=Prep preposition",
        ] {
            let [lemma, tag, all, right] = Vec::from_iter(case.splitn(4, ' '))[..] else {
                panic!()
            };
            assert_eq!(in_words(lemma, tag, all), right);
        }
    }
}
