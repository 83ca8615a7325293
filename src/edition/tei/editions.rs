//! Finds the primary edition among several of one text, as EpiDoc files often have.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::lookahead::{children, has_letters};
use crate::text::{Element, TeiClass, is_latin_tag};

/// An edition with one of these in its `subtype` is made from another.
const DERIVED: [&str; 6] = ["diplomatic", "lemmat", "normali", "secondary", "token", "translit"];

/// The editions among the children of one element.
#[derive(Debug)]
pub(super) struct Editions {
    /// For each that has not been opened yet, whether it repeats another.
    repeats: VecDeque<bool>,
    /// Whether there is any, so that a commentary or a translation beside it is the editor's.
    pub(super) exist: bool,
}

struct Edition {
    subtype: String,
    number: Option<String>,
    may_be_latin: bool,
    has_letters: bool,
}

impl Editions {
    /// The editions in the element whose content starts a text.
    pub(super) fn within(content: &str) -> Self {
        let editions = children(content).filter(|(child, _)| is_edition(child));
        let editions = Vec::from_iter(editions.map(|(element, content)| Edition {
            subtype: element.attribute("subtype").unwrap_or_default().to_lowercase(),
            number: element.attribute("n").map(String::from),
            may_be_latin: element.attribute("lang").and_then(|it| is_latin_tag(&it)) != Some(false),
            has_letters: has_letters(content),
        }));
        let primary = editions.iter().filter(|edition| edition.has_letters).min_by_key(|edition| {
            (edition.subtype != "primary", edition.is_derived(), !edition.may_be_latin)
        });
        let mut numbers = HashSet::default();
        let repeats = editions.iter().map(|edition| {
            let Some(primary) = primary.filter(|_| edition.has_letters) else { return false };
            if edition.may_be_latin != primary.may_be_latin && !edition.is_derived() {
                // These are the parts of a bilingual text.
                false
            } else if edition.subtype == primary.subtype {
                // Editions of one kind with different numbers are different texts.
                !numbers.insert(&edition.number) && edition.subtype != "primary"
            } else {
                true
            }
        });
        Self { repeats: repeats.collect(), exist: !editions.is_empty() }
    }

    /// Whether the next edition repeats another.
    pub(super) fn next_repeats(&mut self) -> bool {
        self.repeats.pop_front().unwrap_or(false)
    }
}

impl Edition {
    fn is_derived(&self) -> bool {
        DERIVED.iter().any(|sign| self.subtype.contains(sign))
    }
}

fn is_edition(element: &Element) -> bool {
    TeiClass::of(&element.name) == Some(TeiClass::Division)
        && element.attribute("type").is_some_and(|kind| kind.eq_ignore_ascii_case("edition"))
}

/// Whether the element whose content starts a text has a `text` with words, beside which a `sourceDoc`
/// is a second transcription.
pub(super) fn has_edited_text(content: &str) -> bool {
    children(content).any(|(child, content)| child.name == "text" && has_letters(content))
}
