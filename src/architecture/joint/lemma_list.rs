use std::collections::HashMap;
use std::io::{self, Read};

use oxrdf::Term;
use oxttl::TurtleParser;
use serde::{Deserialize, Serialize};

use crate::storage::Format;
use crate::text::fold;
use crate::vectors::{Near, WordMap};

const LILA: &str = "http://lila-erc.eu/ontologies/lila/";
const SPELLING: &str = "http://www.w3.org/ns/lemon/ontolex#writtenRep";

/// Any other part of speech counts as one more.
const PARTS_OF_SPEECH: [&str; 5] = ["noun", "proper_noun", "adjective", "verb", "adverb"];

/// The parts of speech of lemmas, and then those of hypolemmas: participles, and adverbs of adjectives.
pub(super) const CLASSES: usize = 2 * (PARTS_OF_SPEECH.len() + 1);

/// Folded lemmas, each with a bit for each of its classes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LemmaList {
    format: Format<1>,
    lemmas: WordMap,
}

#[derive(Default)]
struct Entry {
    spellings: Vec<String>,
    part_of_speech: Option<usize>,
    is_hypolemma: bool,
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
            match (predicate.strip_prefix(LILA), &triple.object) {
                (None, Term::Literal(text)) if predicate == SPELLING => {
                    entry.spellings.push(fold(text.value()))
                }
                (Some("isHypolemma"), _) => entry.is_hypolemma = true,
                (Some("hasPOS"), Term::NamedNode(iri)) => {
                    let name = iri.as_str().trim_start_matches(LILA);
                    let known = PARTS_OF_SPEECH.iter().position(|&part| part == name);
                    entry.part_of_speech = known.or(Some(PARTS_OF_SPEECH.len()));
                }
                _ => {}
            }
        }
        let mut lemmas = HashMap::<String, u64>::new();
        for Entry { spellings, part_of_speech, is_hypolemma } in entries.into_values() {
            let Some(part) = part_of_speech else { continue };
            for spelling in spellings {
                *lemmas.entry(spelling).or_default() |=
                    1 << (part + usize::from(is_hypolemma) * CLASSES / 2);
            }
        }
        Ok(Self { format: Format, lemmas: lemmas.into_iter().collect() })
    }

    /// For the classes of lemmas that start as a form does.
    pub(super) fn near<'a>(&'a self, form: &'a str) -> Near<'a> {
        self.lemmas.near(form)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
