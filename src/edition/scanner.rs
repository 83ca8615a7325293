//! Takes a text's characters and breaks as a reader finds them, and gives sentences.

use std::mem;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::numbering::Numbering;
use super::origin::Origin;
use super::sentences::{MAX_TOKENS, NameTest, SentenceEnds};
use super::stops::attach_stops;
use super::stretch::Stretch;
use super::token::{EditionToken, Gap, Sentence};
use super::words::Tokeniser;
use crate::text::{is_letter, is_separator};

/// A long paragraph is cut into sentences whenever it has so many tokens.
const WINDOW_TOKENS: usize = 8 * MAX_TOKENS;
/// No rule looks further ahead than this.
const LOOKAHEAD_TOKENS: usize = 16;

/// What printers end a line with in the middle of a word.
const HYPHENS: [char; 5] = ['-', '\u{2010}', '\u{ad}', '¬', '⸗'];

pub(super) struct Scanner<'a> {
    /// The citation of the characters that come next.
    citation: Option<Arc<str>>,
    pub(super) sentence_ends: SentenceEnds,
    /// None if numbering is kept as text.
    pub(super) numbering: Option<Numbering>,
    is_name: NameTest<'a>,
    tokeniser: Tokeniser,
    stretch: Stretch,
    /// What stands before the stretch.
    stretch_gap: Gap,
    stretch_citation: Option<Arc<str>>,
    /// What has come since the stretch's last character.
    gap: Gap,
    boundary: Boundary,
    /// The tokens of the paragraph that are not in a sentence yet.
    tokens: Vec<EditionToken>,
    starts_paragraph: bool,
    /// The last sentence waits here for the next, which joins it if it is only punctuation.
    sentences: Vec<Sentence>,
}

/// What markup says about a word boundary before the next character.
#[derive(Clone, Copy, PartialEq)]
enum Boundary {
    Unmarked,
    /// The word continues, even after white space.
    InWord,
    /// The word ends, even without white space.
    BetweenWords,
    /// A token ends. Two letters get a space between them, and all else stays as it is written, so
    /// that marking up the tokens of a text does not change how it is read.
    BetweenTokens,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(is_name: NameTest<'a>) -> Self {
        Self {
            citation: None,
            sentence_ends: SentenceEnds::ByContext,
            numbering: None,
            is_name,
            tokeniser: Tokeniser::default(),
            stretch: Stretch::default(),
            stretch_gap: Gap::None,
            stretch_citation: None,
            gap: Gap::Line,
            boundary: Boundary::Unmarked,
            tokens: Vec::new(),
            starts_paragraph: true,
            sentences: Vec::new(),
        }
    }

    /// Sets the citation of the characters that come next. Each run of white space in it becomes one
    /// space, since a tab or a line break would break a line of CoNLL-U.
    pub(super) fn cite(&mut self, citation: Option<&str>) {
        self.citation = citation.map(|it| Vec::from_iter(it.split_whitespace()).join(" ").into());
    }

    /// Takes the next characters of the text.
    pub(super) fn text(&mut self, mut text: &str, mut origin: Origin) {
        while let Some(first) = text.chars().next() {
            let length = if is_separator(first) {
                self.separator(first);
                first.len_utf8()
            } else {
                let length = text.find(is_separator).unwrap_or(text.len());
                self.start_part(first);
                self.stretch.push(&text[..length], origin);
                length
            };
            origin = origin.after(&text[..length]);
            text = &text[length..];
        }
    }

    fn separator(&mut self, character: char) {
        self.widen(match character {
            '\n' | '\r' => Gap::Line,
            '\t' => Gap::Wide,
            _ if self.gap == Gap::Space => Gap::Wide,
            _ => Gap::Space,
        });
    }

    /// Decides whether text that starts with this character continues the stretch or starts a new one.
    fn start_part(&mut self, first: char) {
        match mem::replace(&mut self.boundary, Boundary::Unmarked) {
            Boundary::InWord => self.rejoin(),
            Boundary::BetweenWords if is_letter(first) => self.widen(Gap::Space),
            Boundary::BetweenTokens
                if is_letter(first) && self.stretch.text().ends_with(is_letter) =>
            {
                self.widen(Gap::Space);
            }
            _ => {}
        }
        if self.gap == Gap::Line
            && self.is_hyphenated(first)
            && self.sentence_ends != SentenceEnds::Given
        {
            self.rejoin();
        }
        if self.gap != Gap::None || self.stretch.text().is_empty() {
            self.end_stretch();
            self.stretch_gap = mem::take(&mut self.gap);
            self.stretch_citation.clone_from(&self.citation);
        }
    }

    /// Makes the gap before the next character at least this.
    pub(super) fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Marks the last word as continuing.
    pub(super) fn continue_word(&mut self) {
        self.boundary = Boundary::InWord;
    }

    /// Marks the last word as ended, though punctuation may still follow it without a space.
    pub(super) fn end_word(&mut self) {
        if self.boundary != Boundary::InWord {
            self.boundary = Boundary::BetweenWords;
        }
    }

    /// Marks the edge of a token, such as that of TEI's `w`.
    pub(super) fn end_token(&mut self) {
        if self.boundary == Boundary::Unmarked {
            self.boundary = Boundary::BetweenTokens;
        }
    }

    pub(super) fn end_sentence(&mut self) {
        self.end_stretch();
        self.gap = Gap::Line;
        self.boundary = Boundary::Unmarked;
        self.cut(true);
    }

    pub(super) fn end_paragraph(&mut self) {
        self.end_sentence();
        self.starts_paragraph = true;
        self.tokeniser = Tokeniser::default();
    }

    /// Whether the last character was one that ends sentences.
    pub(super) fn has_stopped(&self) -> bool {
        self.stretch.text().ends_with(['.', '?', '!'])
    }

    /// Takes the finished sentences. The last is held back unless `all` is set, as it may still grow.
    pub(super) fn take(&mut self, all: bool) -> impl Iterator<Item = Sentence> {
        let count = self.sentences.len().saturating_sub(usize::from(!all));
        self.sentences.drain(..count)
    }

    /// Whether the last character was a hyphen.
    pub(super) fn ends_in_hyphen(&self) -> bool {
        self.stretch.text().ends_with(HYPHENS)
    }

    /// Whether a hyphen at a line's end divides a word that continues with `next`. A capital after it
    /// starts the second half of a double name instead, unless the word is all in capitals.
    fn is_hyphenated(&self, next: char) -> bool {
        let before =
            self.stretch.text().strip_suffix(HYPHENS).and_then(|text| text.chars().next_back());
        before.is_some_and(|last| {
            is_letter(last) && (next.is_lowercase() || (next.is_uppercase() && last.is_uppercase()))
        })
    }

    /// Lets the stretch continue across the gap, without its hyphen.
    fn rejoin(&mut self) {
        if !self.stretch.text().is_empty() {
            let length = self.stretch.text().trim_end_matches(HYPHENS).len();
            self.stretch.truncate(length);
            self.gap = Gap::None;
        }
    }

    fn end_stretch(&mut self) {
        let mut start = 0;
        while start < self.stretch.text().len() {
            let bytes = self.tokeniser.token(self.stretch.text(), start);
            start = bytes.end;
            let source = self.stretch.locate(bytes.clone());
            let form = &self.stretch.text()[bytes];
            self.tokens.push(EditionToken {
                form: if form.is_ascii() { form.to_owned() } else { form.nfc().collect() },
                offsets: source.start.character..source.end.character,
                bytes: source.start.byte..source.end.byte,
                citation: self.stretch_citation.clone(),
                gap: mem::take(&mut self.stretch_gap),
            });
        }
        self.stretch.truncate(0);
        if self.tokens.len() >= WINDOW_TOKENS {
            self.cut(false);
        }
    }

    /// Groups the tokens into sentences. Unless they are the whole paragraph, the last ones are kept
    /// back, because later tokens may change where their sentence ends.
    fn cut(&mut self, is_whole: bool) {
        let mut tokens = mem::take(&mut self.tokens);
        attach_stops(&mut tokens);
        if let Some(numbering) = &mut self.numbering {
            numbering.drop_from(&mut tokens, is_whole);
        }
        let mut rest = tokens.into_iter();
        while rest.len() > 0 {
            let length = self.sentence_ends.first_length(rest.as_slice(), self.is_name);
            if !is_whole && length + LOOKAHEAD_TOKENS > rest.len() {
                break;
            }
            self.add(rest.by_ref().take(length).collect());
        }
        self.tokens.extend(rest);
    }

    /// Punctuation alone joins the sentence before it, or at the start of a text the one after it.
    fn add(&mut self, tokens: Vec<EditionToken>) {
        let is_bare =
            |tokens: &[EditionToken]| !tokens.iter().any(|it| it.is_word() || it.is_number());
        let starts_paragraph = mem::take(&mut self.starts_paragraph);
        match self.sentences.last_mut() {
            Some(last)
                if (is_bare(&tokens) || is_bare(&last.tokens))
                    && last.tokens.len() < MAX_TOKENS =>
            {
                last.tokens.extend(tokens);
            }
            _ => self.sentences.push(Sentence { tokens, starts_paragraph }),
        }
    }
}
