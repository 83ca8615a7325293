//! Plain text and Tesserae, a line at a time.

use std::io::{self, BufRead, Chain, Cursor, Read, Take};
use std::mem;

use super::error::{EditionError, MAX_CITATION_BYTES};
use super::gutenberg::{self, Marker};
use super::intake::{Intake, Language};
use super::layout::Layout;
use super::matter::Matter;
use super::origin::{Origin, Position};
use super::scanner::Break;
use crate::text::{Pieces, TextError, split_citation};

/// How far to look for the end of Project Gutenberg's header. The longest have about 15 kB.
const OPENING_BYTES: u64 = 1 << 16;

/// The fields of a [`Reader`](super::Reader) that decide what a line is.
#[derive(Clone, Copy)]
pub(super) struct LineRules {
    pub(super) layout: Layout,
    pub(super) is_typed: bool,
    pub(super) is_verbatim: bool,
}

pub(super) struct PlainText<R> {
    pieces: Pieces<Chain<Cursor<Vec<u8>>, Take<R>>>,
    /// A fault that was met in looking ahead. It is reported after the text before it.
    fault: Option<io::Error>,
    rules: LineRules,
    origin: Origin,
    starts_line: bool,
    line_has_text: bool,
    /// Whether the text opens with Project Gutenberg's header, which has not been entered yet.
    awaits_header: bool,
    /// Whether that header or the licence is open.
    is_in_boilerplate: bool,
}

impl<R: BufRead> PlainText<R> {
    pub(super) fn new(mut input: R, rules: LineRules) -> Self {
        let mut opening = Vec::new();
        let length = if rules.is_typed || rules.is_verbatim { 0 } else { OPENING_BYTES };
        let fault = input.by_ref().take(length).read_to_end(&mut opening).err();
        if fault.is_some() {
            // The fault may have cut a word, or even a character.
            opening.truncate(opening.iter().rposition(u8::is_ascii_whitespace).unwrap_or(0));
        }
        let rest = input.take(if fault.is_some() { 0 } else { u64::MAX });
        Self {
            awaits_header: gutenberg::has_header(&String::from_utf8_lossy(&opening)),
            pieces: Pieces::new(Cursor::new(opening).chain(rest)),
            fault,
            rules,
            origin: Origin::Literal(Position::default()),
            starts_line: true,
            line_has_text: false,
            is_in_boilerplate: false,
        }
    }

    /// Reads a line or a part of a long one, and returns whether there was one.
    pub(super) fn step(&mut self, intake: &mut Intake) -> Result<bool, EditionError> {
        if mem::take(&mut self.awaits_header) {
            self.set_boilerplate(true, intake);
        }
        let number = self.pieces.line;
        let Some(piece) = self.pieces.read()? else {
            return self.fault.take().map_or(Ok(false), |fault| Err(TextError::from(fault).into()));
        };
        for line in lines(&piece) {
            self.line(line, number, intake)?;
        }
        Ok(true)
    }

    fn line(&mut self, mut text: &str, line: u64, intake: &mut Intake) -> Result<(), EditionError> {
        let LineRules { layout, is_verbatim, .. } = self.rules;
        if layout == Layout::Tesserae
            && self.starts_line
            && text.trim_start().starts_with('<')
            && let Some((citation, rest)) = split_citation(text)
        {
            if citation.trim().len() > MAX_CITATION_BYTES {
                return Err(EditionError::LongCitation { line });
            }
            intake.cite(Some(citation));
            self.origin = self.origin.after(&text[..text.len() - rest.len()]);
            text = rest;
        }
        let marker = Marker::of(text).filter(|_| self.starts_line && !is_verbatim);
        if marker.is_some() {
            self.set_boilerplate(true, intake);
        }
        let refuses_markup = layout != Layout::Tesserae && !is_verbatim && !self.is_in_boilerplate;
        if refuses_markup && let Some(markup) = stray_markup(text) {
            return Err(EditionError::InText { line, markup: markup.to_owned() });
        }
        intake.text(text, self.origin);
        self.origin = self.origin.after(text);
        self.line_has_text |= !text.trim().is_empty();
        self.starts_line = text.ends_with(['\n', '\r']);
        if self.starts_line {
            self.end_line(intake);
        }
        if marker == Some(Marker::Start) {
            self.set_boilerplate(false, intake);
        }
        Ok(())
    }

    fn end_line(&mut self, intake: &mut Intake) {
        let LineRules { layout, is_typed, is_verbatim } = self.rules;
        let is_blank = !mem::take(&mut self.line_has_text);
        let is_in_word = is_verbatim && intake.scanner().ends_in_hyphen();
        if is_blank && layout != Layout::Tesserae && !is_in_word {
            intake.mark(Break::Paragraph);
        } else if layout == Layout::Lines || (is_typed && intake.scanner().has_stopped()) {
            intake.mark(Break::Sentence);
        }
    }

    fn set_boilerplate(&mut self, is_boilerplate: bool, intake: &mut Intake) {
        match (mem::replace(&mut self.is_in_boilerplate, is_boilerplate), is_boilerplate) {
            (false, true) => {
                intake.mark(Break::Paragraph);
                intake.set_language(Language::Unmarked);
                intake.enter(Matter::Boilerplate);
            }
            (true, false) => {
                intake.leave();
                // Credits and a transcriber's notes in English stand inside the markers too.
                intake.set_language(Language::Doubtful);
            }
            _ => {}
        }
    }
}

/// A piece has one line feed at most, but carriage returns alone end the lines of some files.
fn lines(piece: &str) -> impl Iterator<Item = &str> {
    let ending = piece.len() - piece.trim_end_matches(['\r', '\n']).len();
    let has_line_feed = piece.ends_with('\n');
    let searched = &piece[..piece.len() - if has_line_feed { ending } else { 0 }];
    let (earlier, last) = piece.split_at(searched.rfind('\r').map_or(0, |at| at + 1));
    earlier.split_inclusive('\r').chain(Some(last).filter(|last| !last.is_empty()))
}

/// The first end tag or LaTeX command in plain text. An editor's `<et>` is neither.
fn stray_markup(text: &str) -> Option<&str> {
    memchr::memchr2_iter(b'<', b'\\', text.as_bytes()).find_map(|start| {
        let rest = &text[start..];
        let (name, last) = match rest.strip_prefix("</") {
            Some(name) => (name, '>'),
            None => (rest.strip_prefix('\\')?, '{'),
        };
        let after = name.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
        (after.len() < name.len() && after.starts_with(last))
            .then(|| &rest[..=rest.len() - after.len()])
    })
}
