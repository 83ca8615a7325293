//! The author's text in TEI, P4 or P5, and in EpiDoc.

use super::citation::{Citation, MAX_CITATION_BYTES};
use super::html::is_among;
use super::markup::Dialect;
use super::scanner::Scanner;
use super::token::Gap;
use crate::text::{Element, Syntax};

/// How deeply elements may nest. Each element looks through those around it, so the time grows with
/// the square of the depth.
pub const MAX_TEI_DEPTH: usize = 100;

/// Elements whose content is not the author's running text, and stands between words.
const APPARATUS: &str = "argument back bibl biblstruct byline castlist certainty desc docauthor \
    docdate doctitle epigraph facsimile figure front fw handshift head index interp interpgrp label \
    link listapp listbibl listperson listwit metamark note ptr sourcedoc space speaker stage standoff \
    teiheader trailer wit witdetail";

/// Those whose content is left out in the middle of a word: what is deleted, and signs of abbreviation.
const DELETED: &str = "am del surplus";

/// Of the readings in a `choice`, the editor's is taken and not these.
const UNEDITED: &str = "abbr orig sic";

/// Those that hold readings, and no text of their own.
const ALTERNATIVES: &str = "app choice rdggrp subst";

const PARAGRAPHS: &str =
    "ab body closer group item list opener p postscript row sp table tei tei.2 teicorpus text";

/// Those that start and end between words.
const PHRASES: &str = "cell cit dateline l lg q quote s said salute signed w";

/// Those that mean nothing for the words.
const INLINE: &str = "abbr add addname addspan anchor c cb corr country damage date delspan distinct \
    emph ex expan foreign forename g gap gb geogname gloss hi lb lem lemma m measure mentioned \
    milestone name num orgname orig pb pc persname phr placename rdg ref reg region restore rolename rs \
    seg settlement sic socalled supplied surname term time title unclear";

/// The `type` of divisions that hold no edition.
const OTHER_DIVISIONS: &str = "apparatus bibliography commentary introduction translation";

/// Milestones that a citation counts.
const UNITS: &str = "book chapter letter paragraph poem section verse";

#[derive(Default)]
pub(super) struct Tei {
    citation: Citation,
    /// The open elements, each with whether one of its readings has been taken.
    open: Vec<(String, bool)>,
}

impl Dialect for Tei {
    const SYNTAX: Syntax = Syntax::Xml;

    fn open(&mut self, element: &Element, scanner: &mut Scanner) -> Result<bool, String> {
        let name = &*element.name;
        let kind = element.attribute("type").unwrap_or_default().to_lowercase();
        let is_structure = is_division(name) || is_among(PARAGRAPHS, name);
        if is_among(APPARATUS, name) || (is_division(name) && is_among(OTHER_DIVISIONS, &kind)) {
            scanner.end_word();
            return Ok(false);
        }
        if is_among(DELETED, name) || self.is_other_reading(name) {
            return Ok(false);
        }
        if !is_structure && ![PHRASES, INLINE, ALTERNATIVES].iter().any(|all| is_among(all, name)) {
            return Err(format!("<{name}> is no element of TEI that evalatin knows"));
        }
        // Perseus writes Greek in Latin letters. A whole text's language may be that of its header.
        let language = element.attribute("lang").unwrap_or_default();
        if is_among("de en eng es fr greek it", &language) && (name == "p" || !is_structure) {
            scanner.end_word();
            return Ok(false);
        }
        if self.open.len() == MAX_TEI_DEPTH {
            return Err(format!("elements are nested deeper than the limit of {MAX_TEI_DEPTH}"));
        }
        self.cite(element, &kind);
        let citation = self.citation.text();
        if citation.as_ref().is_some_and(|citation| citation.len() > MAX_CITATION_BYTES) {
            return Err(format!(
                "the `n` attributes make a citation longer than the limit of {MAX_CITATION_BYTES} bytes"
            ));
        }
        scanner.cite(citation.as_deref());
        let goes_on =
            element.attribute("break").is_some_and(|value| value == "no") || kind == "worddiv";
        match name {
            "lb" | "cb" | "pb" | "gb" | "milestone" if goes_on => scanner.continue_word(),
            "lb" | "cb" | "pb" | "gb" => scanner.widen(Gap::Line),
            "milestone" | "gap" => scanner.end_word(),
            _ => pass_edge(name, scanner),
        }
        self.open.push((element.name.clone(), false));
        Ok(true)
    }

    fn close(&mut self, name: &str, scanner: &mut Scanner) {
        self.open.pop();
        if is_division(name) {
            self.citation.close_division();
        }
        pass_edge(name, scanner);
    }

    fn ignores_text(&self) -> bool {
        self.open.last().is_some_and(|(name, _)| is_among(ALTERNATIVES, name))
    }
}

impl Tei {
    /// Whether an element is one of several readings, and not the one that is taken.
    fn is_other_reading(&mut self, name: &str) -> bool {
        let mut parents = self.open.iter_mut().rev().skip_while(|(parent, _)| parent == "rdggrp");
        match parents.next() {
            Some((parent, _)) if parent == "choice" && is_among(UNEDITED, name) => true,
            Some((parent, is_taken))
                if parent == "choice" || (parent == "app" && name != "rdggrp") =>
            {
                std::mem::replace(is_taken, true)
            }
            _ => false,
        }
    }

    fn cite(&mut self, element: &Element, kind: &str) {
        let number = element.attribute("n").filter(|number| !number.trim().is_empty());
        let is_within = |names| self.open.iter().any(|(name, _)| is_among(names, name));
        let unit = element.attribute("unit").unwrap_or_default().to_lowercase();
        let is_later_part = || element.attribute("part").is_some_and(|part| is_among("M F", &part));
        match (&*element.name, number) {
            (name, number) if is_division(name) => {
                let kind = element.attribute("subtype").unwrap_or(kind.to_owned()).to_lowercase();
                let is_in_play = is_among("act card scene", &kind);
                // The number of a whole edition is its URN.
                let number = number.filter(|_| !is_in_play && kind != "edition");
                self.citation.open_division(number, is_in_play);
            }
            // Verse that prose quotes has its place in the prose.
            _ if is_within("cit quote") && !self.citation.has_lines() => {}
            ("milestone", Some(number)) if is_among(UNITS, &unit) => {
                self.citation.pass_milestone(&unit, number)
            }
            ("p", Some(number)) => self.citation.pass_milestone("p", number),
            ("l", number) if number.is_some() || !is_later_part() => {
                self.citation.start_line(number)
            }
            // Where there are sections, these are the lines of a printed page.
            ("lb", number)
                if !self.citation.has_milestones()
                    && (number.is_some() || (self.citation.has_lines() && !is_within("l"))) =>
            {
                self.citation.start_line(number);
            }
            _ => {}
        }
    }
}

fn is_division(name: &str) -> bool {
    name.strip_prefix("div").is_some_and(|level| level.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Tells the scanner of an element's start or end.
fn pass_edge(name: &str, scanner: &mut Scanner) {
    match name {
        "l" | "lg" => scanner.widen(Gap::Line),
        _ if is_among(PHRASES, name) => scanner.end_word(),
        _ if is_division(name) || is_among(PARAGRAPHS, name) => scanner.end_paragraph(),
        _ => {}
    }
}
