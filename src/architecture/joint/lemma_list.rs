//! A dictionary's lemmas, each with its parts of speech, genders and inflection types.

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::Range;

use oxrdf::Term;
use oxttl::TurtleParser;
use serde::{Deserialize, Serialize};

use crate::corpus::Upos;
use crate::storage::Formats;
use crate::text::fold;
use crate::text::paradigms::Values;
use crate::vectors::{Near, WordMap};

const LILA: &str = "http://lila-erc.eu/ontologies/lila/";
const SPELLING: &str = "http://www.w3.org/ns/lemon/ontolex#writtenRep";

/// Any other part of speech counts as one more.
const PARTS_OF_SPEECH: [&str; 5] = ["noun", "proper_noun", "adjective", "verb", "adverb"];
const GENDERS: [(&str, Values); 3] =
    [("feminine", Values::FEMININE), ("masculine", Values::MASCULINE), ("neuter", Values::NEUTER)];
/// How LiLa's inflection types start: five declensions of nouns, two of adjectives, the four
/// conjugations, that of `capio`, and the irregular verbs.
const INFLECTION_TYPES: [(&str, Values); 13] = [
    ("n1", Values::FIRST),
    ("n2", Values::SECOND),
    ("n3", Values::of(&[Values::THIRD, Values::THIRD_IN_I])),
    ("n4", Values::FOURTH),
    ("n5", Values::FIFTH),
    ("n6", Values::SECOND),
    ("n7", Values::THIRD_IN_I),
    ("v1", Values::IN_A),
    ("v2", Values::IN_E),
    ("v3", Values::IN_CONSONANT),
    ("v4", Values::IN_I),
    ("v5", Values::IN_SHORT_I),
    ("v6", Values::IRREGULAR),
];
/// Where the types of nouns, of adjectives and of verbs stand among those.
const OF_NOUNS: Range<usize> = 0..5;
const OF_ADJECTIVES: Range<usize> = 5..7;
const OF_VERBS: Range<usize> = 7..13;

// A lemma's number has a bit for each class. The parts of speech of lemmas come first, and then those
// of hypolemmas, which are participles and the adverbs of adjectives. Format 1 ends there.
const FIRST_OF_HYPOLEMMAS: usize = PARTS_OF_SPEECH.len() + 1;
const FIRST_GENDER_OF_NOUNS: usize = 2 * FIRST_OF_HYPOLEMMAS;
const FIRST_GENDER_OF_NAMES: usize = FIRST_GENDER_OF_NOUNS + GENDERS.len();
const FIRST_INFLECTION_TYPE: usize = FIRST_GENDER_OF_NAMES + GENDERS.len();
const CLASSES: usize = FIRST_INFLECTION_TYPE + INFLECTION_TYPES.len();

/// Folded lemmas, each with a bit for each of its classes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LemmaList {
    format: Formats<2>,
    lemmas: WordMap,
}

#[derive(Default)]
struct Entry {
    spellings: Vec<String>,
    part_of_speech: Option<usize>,
    is_hypolemma: bool,
    /// A bit for each of [`GENDERS`].
    genders: u64,
    /// A bit for each of [`INFLECTION_TYPES`].
    inflection_types: u64,
}

impl Entry {
    fn classes(&self) -> Option<u64> {
        let part = self.part_of_speech?;
        if self.is_hypolemma {
            return Some(1 << (FIRST_OF_HYPOLEMMAS + part));
        }
        let is_name = PARTS_OF_SPEECH.get(part) == Some(&"proper_noun");
        let first_gender = if is_name { FIRST_GENDER_OF_NAMES } else { FIRST_GENDER_OF_NOUNS };
        Some(
            1 << part
                | self.genders << first_gender
                | self.inflection_types << FIRST_INFLECTION_TYPE,
        )
    }
}

/// Whether a lemma with these classes may be a proper noun.
pub(super) fn is_listed_name(classes: u64) -> bool {
    let mut parts = PARTS_OF_SPEECH.into_iter().enumerate();
    parts.any(|(bit, part)| part == "proper_noun" && classes >> bit & 1 == 1)
}

impl LemmaList {
    /// Where a step's folder keeps it.
    pub const FILE: &str = "lemmas.bin";

    /// Reads the Turtle of LiLa's lemma bank.
    pub fn read(turtle: impl Read) -> io::Result<Self> {
        let mut entries = HashMap::<_, Entry>::new();
        for triple in TurtleParser::new().lenient().for_reader(turtle) {
            let triple = triple?;
            let entry = entries.entry(triple.subject).or_default();
            let predicate = triple.predicate.as_str();
            let value = match &triple.object {
                Term::NamedNode(iri) => iri.as_str().trim_start_matches(LILA),
                _ => "",
            };
            let bit_among = |starts: &[(&str, Values)]| {
                starts
                    .iter()
                    .position(|(start, _)| value.starts_with(start))
                    .map_or(0, |at| 1 << at)
            };
            match (predicate.strip_prefix(LILA), &triple.object) {
                (None, Term::Literal(text)) if predicate == SPELLING => {
                    entry.spellings.push(fold(text.value()))
                }
                (Some("isHypolemma"), _) => entry.is_hypolemma = true,
                (Some("hasPOS"), Term::NamedNode(_)) => {
                    let known = PARTS_OF_SPEECH.iter().position(|&part| part == value);
                    entry.part_of_speech = known.or(Some(PARTS_OF_SPEECH.len()));
                }
                (Some("hasGender"), _) => entry.genders |= bit_among(&GENDERS),
                (Some("hasInflectionType"), _) => {
                    entry.inflection_types |= bit_among(&INFLECTION_TYPES)
                }
                _ => {}
            }
        }
        let mut lemmas = HashMap::<String, u64>::new();
        for entry in entries.into_values() {
            let Some(classes) = entry.classes() else { continue };
            for spelling in entry.spellings {
                *lemmas.entry(spelling).or_default() |= classes;
            }
        }
        Ok(Self { format: Formats::LAST, lemmas: lemmas.into_iter().collect() })
    }

    /// How many bits a lemma's number has.
    pub(super) fn classes(&self) -> usize {
        if self.format == Formats::FIRST { FIRST_GENDER_OF_NOUNS } else { CLASSES }
    }

    /// For the classes of lemmas that start as a form does.
    pub(super) fn near<'a>(&'a self, form: &'a str) -> Near<'a> {
        self.lemmas.near(form)
    }
}

/// The inflection types and the genders that a lemma's classes give a word with this tag.
pub(super) fn listed_values(classes: u64, tag: Upos) -> Values {
    let values = |table: &[(&str, Values)], first_bit: usize| {
        let listed = (first_bit..).zip(table).filter(|(bit, _)| classes >> bit & 1 == 1);
        listed.map(|(_, &(_, values))| values).collect::<Values>()
    };
    let types = |range: Range<usize>| {
        values(&INFLECTION_TYPES[range.clone()], FIRST_INFLECTION_TYPE + range.start)
    };
    let of_nouns = values(&GENDERS, FIRST_GENDER_OF_NOUNS);
    let of_names = values(&GENDERS, FIRST_GENDER_OF_NAMES);
    match tag {
        Upos::Noun => types(OF_NOUNS) | of_nouns.or_else(|| of_names),
        Upos::Propn => types(OF_NOUNS) | of_names.or_else(|| of_nouns),
        Upos::Verb | Upos::Aux => types(OF_VERBS),
        _ => types(OF_ADJECTIVES),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_and_a_noun_of_one_spelling_keep_their_own_genders() {
        let turtle = format!(
            "@prefix l: <{LILA}> .
            l:1 l:hasPOS l:noun ; l:hasGender l:feminine ; l:hasInflectionType l:n1 ; <{SPELLING}> \"aquila\" .
            l:2 l:hasPOS l:proper_noun ; l:hasGender l:masculine ; <{SPELLING}> \"aquila\" ."
        );
        let classes = LemmaList::read(turtle.as_bytes()).unwrap().near("").get("aquila").unwrap();
        assert_eq!(listed_values(classes, Upos::Noun), Values::FIRST | Values::FEMININE);
        assert_eq!(listed_values(classes, Upos::Propn), Values::FIRST | Values::MASCULINE);
        assert_eq!(listed_values(classes, Upos::Verb), Values::NONE);
    }

    #[test]
    fn each_spelling_gets_the_classes_of_all_its_entries() {
        let turtle = format!(
            "@prefix l: <{LILA}> .
            l:1 l:hasPOS l:noun ; <{SPELLING}> \"victus\", \"uictum\" .
            l:2 l:hasPOS l:adjective ; l:isHypolemma l:3 ; <{SPELLING}> \"uictus\" ."
        );
        let list = LemmaList::read(turtle.as_bytes()).unwrap();
        assert_eq!(
            ["uictus", "uictum", "uinco"].map(|lemma| list.near("").get(lemma).unwrap_or(0)),
            [0b1_0000_0001, 1, 0]
        );
    }
}
