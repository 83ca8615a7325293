//! Takes a text's characters and breaks as a reader finds them, and gives sentences.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::NameTest;
use super::abbreviations::attach_stops;
use super::labels::Labels;
use super::sentences::{MAX_TOKENS, first_length};
use super::token::{Gap, Sentence, Token};
use super::words::{Cutter, is_letter};
use crate::text::is_separator;

/// A long paragraph is cut into sentences whenever it has so many tokens.
const WINDOW_TOKENS: usize = 8 * MAX_TOKENS;
/// No rule looks further ahead than this.
const LOOKAHEAD_TOKENS: usize = 16;

/// What printers end a line with in the middle of a word.
const HYPHENS: [char; 5] = ['-', '\u{2010}', '\u{ad}', '¬', '⸗'];

pub(super) struct Scanner<'a> {
    /// The citation of the characters that come next.
    citation: Option<Arc<str>>,
    /// Whether sentences end only where the reader says.
    pub(super) trusts_reader: bool,
    pub(super) labels: Labels,
    is_name: NameTest<'a>,
    cutter: Cutter,
    stretch: Stretch,
    /// What has come since the stretch's last character.
    gap: Gap,
    seam: Seam,
    /// Those of the paragraph that are in no sentence yet.
    tokens: Vec<Token>,
    starts_paragraph: bool,
    /// The last stays here until another follows, in case that one has no words.
    sentences: Vec<Sentence>,
}

/// Characters without a space between them.
#[derive(Default)]
struct Stretch {
    text: String,
    /// For each byte, the characters in the file that it comes from.
    offsets: Vec<Range<u64>>,
    gap: Gap,
    citation: Option<Arc<str>>,
}

/// What markup has said of the place before the next character.
#[derive(Clone, Copy, PartialEq)]
enum Seam {
    Nothing,
    /// A word goes on, whatever space there is.
    InWord,
    /// No word goes on.
    BetweenWords,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(is_name: NameTest<'a>) -> Self {
        Self {
            citation: None,
            trusts_reader: false,
            labels: Labels::default(),
            is_name,
            cutter: Cutter::default(),
            stretch: Stretch::default(),
            gap: Gap::Line,
            seam: Seam::Nothing,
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

    /// Takes characters that stand in the file from an offset on, and returns the offset after them.
    pub(super) fn text(&mut self, text: &str, mut offset: u64) -> u64 {
        for character in text.chars() {
            self.character(character, offset..offset + 1);
            offset += 1;
        }
        offset
    }

    pub(super) fn character(&mut self, character: char, offsets: Range<u64>) {
        if is_separator(character) {
            return self.widen(match character {
                '\n' | '\r' => Gap::Line,
                '\t' => Gap::Wide,
                _ if self.gap == Gap::Space => Gap::Wide,
                _ => Gap::Space,
            });
        }
        match mem::replace(&mut self.seam, Seam::Nothing) {
            Seam::InWord => self.mend(),
            Seam::BetweenWords if is_letter(character) => self.widen(Gap::Space),
            _ => {}
        }
        if self.gap == Gap::Line && self.is_hyphenated(character) && !self.trusts_reader {
            self.mend();
        }
        if self.gap != Gap::None || self.stretch.text.is_empty() {
            self.end_stretch();
            self.stretch.gap = mem::take(&mut self.gap);
            self.stretch.citation.clone_from(&self.citation);
        }
        self.stretch.text.push(character);
        self.stretch.offsets.resize(self.stretch.text.len(), offsets);
    }

    /// Makes the gap before the next character at least this.
    pub(super) fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Says that the last word goes on.
    pub(super) fn continue_word(&mut self) {
        self.seam = Seam::InWord;
    }

    /// Says that it does not, though punctuation may still follow it without a space.
    pub(super) fn end_word(&mut self) {
        if self.seam == Seam::Nothing {
            self.seam = Seam::BetweenWords;
        }
    }

    pub(super) fn end_sentence(&mut self) {
        self.end_stretch();
        self.gap = Gap::Line;
        self.seam = Seam::Nothing;
        self.cut(true);
    }

    pub(super) fn end_paragraph(&mut self) {
        self.end_sentence();
        self.starts_paragraph = true;
        self.cutter = Cutter::default();
    }

    /// Whether the last character was one that ends sentences.
    pub(super) fn has_stopped(&self) -> bool {
        self.stretch.text.ends_with(['.', '?', '!'])
    }

    /// The sentences that nothing more can change, or else all that have ended.
    pub(super) fn take(&mut self, all: bool) -> impl Iterator<Item = Sentence> {
        let count = self.sentences.len().saturating_sub(usize::from(!all));
        self.sentences.drain(..count)
    }

    /// A capital after the hyphen starts the second half of a name, unless all are capitals.
    fn is_hyphenated(&self, next: char) -> bool {
        let before =
            self.stretch.text.strip_suffix(HYPHENS).and_then(|text| text.chars().next_back());
        before.is_some_and(|last| {
            is_letter(last) && (next.is_lowercase() || (next.is_uppercase() && last.is_uppercase()))
        })
    }

    /// Lets the stretch go on, without its hyphen.
    fn mend(&mut self) {
        if !self.stretch.text.is_empty() {
            let length = self.stretch.text.trim_end_matches(HYPHENS).len();
            self.stretch.text.truncate(length);
            self.stretch.offsets.truncate(length);
            self.gap = Gap::None;
        }
    }

    fn end_stretch(&mut self) {
        let Stretch { text, offsets, gap, citation } = &mut self.stretch;
        let mut start = 0;
        while start < text.len() {
            let bytes = self.cutter.token(text, start);
            start = bytes.end;
            let form = &text[bytes.clone()];
            self.tokens.push(Token {
                form: if form.is_ascii() { form.to_owned() } else { form.nfc().collect() },
                offsets: offsets[bytes.start].start..offsets[bytes.end - 1].end,
                citation: citation.clone(),
                gap: mem::take(gap),
            });
        }
        text.clear();
        offsets.clear();
        if self.tokens.len() >= WINDOW_TOKENS {
            self.cut(false);
        }
    }

    /// Makes sentences of the tokens: of all if they are `whole`, and else of those whose end is sure.
    fn cut(&mut self, is_whole: bool) {
        let mut tokens = mem::take(&mut self.tokens);
        attach_stops(&mut tokens);
        self.labels.drop_from(&mut tokens, is_whole);
        let mut rest = tokens.into_iter();
        while rest.len() > 0 {
            let length = match self.trusts_reader {
                true => rest.len().min(MAX_TOKENS),
                false => first_length(rest.as_slice(), self.is_name)
                    .unwrap_or(rest.len().min(MAX_TOKENS)),
            };
            if !is_whole && length + LOOKAHEAD_TOKENS > rest.len() {
                break;
            }
            self.add(rest.by_ref().take(length).collect());
        }
        self.tokens.extend(rest);
    }

    /// Punctuation alone joins the sentence before it, or at the start of a text the one after it.
    fn add(&mut self, tokens: Vec<Token>) {
        let is_bare = |tokens: &[Token]| !tokens.iter().any(|it| it.is_word() || it.is_number());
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
