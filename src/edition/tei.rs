//! The author's text in TEI, P4 or P5, and in EpiDoc.

use super::citation::{Citation, MAX_CITATION_BYTES};
use super::markup::{Dialect, is_among};
use super::scanner::Scanner;
use super::token::Gap;
use crate::text::{Element, Syntax, TeiClass, is_division};

/// How deeply elements may nest. Each element looks through those around it, so the time grows with
/// the square of the depth.
pub const MAX_TEI_DEPTH: usize = 100;

/// Of the readings in a `choice`, the editor's is taken and not these.
const UNEDITED: &str = "abbr orig sic";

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
        let class = TeiClass::of(name);
        let is_beside_text = matches!(class, Some(TeiClass::Annotation | TeiClass::Paratext));
        if is_beside_text || (is_division(name) && is_among(OTHER_DIVISIONS, &kind)) {
            scanner.end_word();
            return Ok(false);
        }
        if class == Some(TeiClass::Deleted) || self.is_other_reading(name) {
            return Ok(false);
        }
        if class.is_none() {
            return Err(format!("<{name}> is no element of TEI that evalatin knows"));
        }
        // Other languages are skipped, since Perseus writes even Greek in Latin letters. On a whole
        // text or division the attribute is ignored, because it may describe only the header.
        let language = element.attribute("lang").unwrap_or_default();
        if is_among("de en eng es fr greek it", &language)
            && (name == "p" || class != Some(TeiClass::Block))
        {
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
            "w" if element.attribute("part").is_some_and(|part| is_among("M F", &part)) => {
                scanner.continue_word();
            }
            "milestone" | "gap" => scanner.end_word(),
            _ => pass_edge(name, scanner),
        }
        self.open.push((name.to_owned(), false));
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
        self.open.last().is_some_and(|(name, _)| TeiClass::of(name) == Some(TeiClass::Alternatives))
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
        let number =
            element.attribute("n").map(String::from).filter(|number| !number.trim().is_empty());
        let is_within = |names| self.open.iter().any(|(name, _)| is_among(names, name));
        let unit = element.attribute("unit").unwrap_or_default().to_lowercase();
        let is_later_part = || element.attribute("part").is_some_and(|part| is_among("M F", &part));
        match (&*element.name, number) {
            (name, number) if is_division(name) => {
                let kind = element.attribute("subtype").unwrap_or(kind.into()).to_lowercase();
                let is_in_play = is_among("act card scene", &kind);
                // The `n` of a whole edition is its URN, and no part of a citation.
                let number = number.filter(|_| !is_in_play && kind != "edition");
                self.citation.open_division(number, is_in_play);
            }
            // Verse that is quoted in prose keeps the citation of the prose.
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

/// Tells the scanner of the break that an element's start or end makes.
fn pass_edge(name: &str, scanner: &mut Scanner) {
    match TeiClass::of(name) {
        _ if matches!(name, "l" | "lg") => scanner.widen(Gap::Line),
        _ if name == "w" => scanner.end_token(),
        Some(TeiClass::Phrase) => scanner.end_word(),
        Some(TeiClass::Block) => scanner.end_paragraph(),
        _ => {}
    }
}
