//! From a file to sentences: [`Reader::read`].

use std::io::{BufRead, Read};

use super::citation::MAX_CITATION_BYTES;
use super::error::{EditionError, MAX_MARKUP_BYTES};
use super::html::Html;
use super::layout::Layout;
use super::markup::{Dialect, Walk};
use super::numbering::Numbering;
use super::origin::{Origin, Position};
use super::scanner::Scanner;
use super::sentences::{NameTest, SentenceEnds};
use super::tei::Tei;
use super::token::{Gap, Sentence};
use crate::text::{Pieces, TextError, split_citation};

/// Reads files of one layout.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// How they hold their text.
    pub layout: Layout,
    /// Tells whether a capital after an abbreviation starts a sentence.
    pub is_name: NameTest<'a>,
    /// Whether someone is typing and waits for each sentence. A stop at a line's end then ends one.
    pub is_typed: bool,
    /// Whether plain text is read for a search, in which no word may be lost. Numbering and speakers
    /// are then kept, stray markup is not refused, a hyphenated word may span blank lines, and every
    /// stop ends a sentence.
    pub is_verbatim: bool,
}

impl Reader<'_> {
    /// A reader for tagging that cannot tell names from other words.
    pub fn new(layout: Layout) -> Self {
        Self { layout, is_name: &|_| None, is_typed: false, is_verbatim: false }
    }

    /// Hands each sentence of a UTF-8 input to `take`. If the input has a fault, the sentences before
    /// the fault are handed over before the error is returned.
    pub fn read<E: From<EditionError>>(
        self,
        input: impl BufRead,
        mut take: impl FnMut(Sentence) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut scanner = Scanner::new(self.is_name);
        scanner.sentence_ends = match self.layout {
            Layout::Lines => SentenceEnds::Given,
            _ if self.is_verbatim => SentenceEnds::AtEveryStop,
            _ => SentenceEnds::ByContext,
        };
        let is_unmarked = matches!(self.layout, Layout::Text | Layout::Html);
        scanner.numbering = (!self.is_verbatim).then(|| Numbering::new(is_unmarked));
        let outcome = match self.layout {
            Layout::Tei => markup(input, Tei::default(), &mut scanner, &mut take)?,
            Layout::Html => markup(input, Html, &mut scanner, &mut take)?,
            _ => self.lines(input, &mut scanner, &mut take)?,
        };
        scanner.end_paragraph();
        scanner.take(true).try_for_each(take)?;
        Ok(outcome?)
    }

    /// The outer error is that of `take`, and the inner one a fault of the input.
    fn lines<E>(
        self,
        input: impl BufRead,
        scanner: &mut Scanner,
        take: &mut impl FnMut(Sentence) -> Result<(), E>,
    ) -> Result<Result<(), EditionError>, E> {
        let mut pieces = Pieces::new(input);
        let refuses_markup = self.layout != Layout::Tesserae && !self.is_verbatim;
        let mut origin = Origin::Literal(Position::default());
        let mut starts_line = true;
        let mut line_has_text = false;
        loop {
            let line = pieces.line;
            let piece = match pieces.read() {
                Ok(Some(piece)) => piece,
                end => return Ok(end.map(drop).map_err(EditionError::from)),
            };
            for mut text in lines(&piece) {
                if self.layout == Layout::Tesserae
                    && starts_line
                    && text.trim_start().starts_with('<')
                    && let Some((citation, rest)) = split_citation(text)
                {
                    if citation.trim().len() > MAX_CITATION_BYTES {
                        return Ok(Err(EditionError::LongCitation { line }));
                    }
                    scanner.cite(Some(citation));
                    origin = origin.after(&text[..text.len() - rest.len()]);
                    text = rest;
                }
                if refuses_markup && let Some(markup) = stray_markup(text) {
                    return Ok(Err(EditionError::InText { line, markup: markup.to_owned() }));
                }
                scanner.text(text, origin);
                origin = origin.after(text);
                line_has_text |= !text.trim().is_empty();
                starts_line = text.ends_with(['\n', '\r']);
                if starts_line {
                    self.end_line(scanner, std::mem::take(&mut line_has_text));
                }
            }
            scanner.take(self.is_typed).try_for_each(&mut *take)?;
        }
    }

    fn end_line(self, scanner: &mut Scanner, has_text: bool) {
        scanner.widen(Gap::Line);
        let is_in_word = self.is_verbatim && scanner.ends_in_hyphen();
        if !has_text && self.layout != Layout::Tesserae && !is_in_word {
            scanner.end_paragraph();
        } else if self.layout == Layout::Lines || (self.is_typed && scanner.has_stopped()) {
            scanner.end_sentence();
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

/// Reads XML or HTML. Its two errors are those of [`Reader::lines`].
fn markup<E>(
    input: impl Read,
    dialect: impl Dialect,
    scanner: &mut Scanner,
    take: &mut impl FnMut(Sentence) -> Result<(), E>,
) -> Result<Result<(), EditionError>, E> {
    let document = match whole(input) {
        Ok(document) => document,
        Err(fault) => return Ok(Err(fault)),
    };
    let mut walk = Walk::new(&document, dialect);
    loop {
        match walk.step(scanner) {
            Ok(true) => scanner.take(false).try_for_each(&mut *take)?,
            end => return Ok(end.map(drop)),
        }
    }
}

fn whole(input: impl Read) -> Result<String, EditionError> {
    let mut bytes = Vec::new();
    input.take(MAX_MARKUP_BYTES + 1).read_to_end(&mut bytes).map_err(TextError::from)?;
    if bytes.len() as u64 > MAX_MARKUP_BYTES {
        return Err(EditionError::TooLarge);
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        TextError::NotUtf8(1 + memchr::memchr_iter(b'\n', valid).count() as u64).into()
    })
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
