//! Takes the characters and breaks of running text, and gives sentences.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use enum_map::EnumMap;
use unicode_normalization::UnicodeNormalization;

use super::account::Amount;
use super::listed::{FormTest, join_listed};
use super::matter::{Matter, Selection};
use super::numbering::Numbering;
use super::origin::Origin;
use super::sentences::{MAX_TOKENS, NameTest, SentenceEnds};
use super::stops::attach_stops;
use super::stretch::Stretch;
use super::token::{EditionToken, Gap, Sentence};
use super::words::Tokeniser;
use crate::text::{is_letter, is_other_language, is_separator};

/// A long paragraph is cut into sentences whenever it has so many tokens.
const WINDOW_TOKENS: usize = 8 * MAX_TOKENS;
/// No rule looks further ahead than this.
const LOOKAHEAD_TOKENS: usize = 16;

/// What printers end a line with in the middle of a word.
const HYPHENS: [char; 5] = ['-', '\u{2010}', '\u{ad}', '¬', '⸗'];

/// How a document is read.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub(super) is_name: NameTest<'a>,
    pub(super) is_listed: Option<FormTest<'a>>,
    pub(super) sentence_ends: SentenceEnds,
    /// Where the numbering of a text starts from. None if numbers and speakers are not looked for.
    pub(super) numbering: Option<Numbering>,
    pub(super) selection: Selection,
}

/// What markup says about a piece of text.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub(super) citation: Option<Arc<str>>,
    /// Whether it is passed over if the words of its paragraph show another language than Latin.
    pub(super) is_language_doubtful: bool,
}

/// What markup or layout says about the place between two pieces of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Break {
    /// The word continues, even after white space.
    InWord,
    /// A token ends. Two letters get a space between them, and all else stays as it is written, so
    /// that marking up the tokens of a text does not change how it is read.
    Token,
    /// The word ends, though punctuation may still follow it without a space.
    Word,
    /// Text is lost here, so the word ends even if a line break beside it says that a word continues.
    Lacuna,
    Line,
    Sentence,
    Paragraph,
}

pub(super) struct Scanner<'a> {
    settings: Settings<'a>,
    tokeniser: Tokeniser,
    stretch: Stretch,
    /// What stands before the stretch.
    stretch_gap: Gap,
    /// The marks of the stretch's first character.
    stretch_marks: Marks,
    /// What has come since the stretch's last character.
    gap: Gap,
    /// The break before the next character, if it is one that only that character can settle.
    pending_break: Option<Break>,
    /// The tokens of the paragraph that are not in a sentence yet.
    tokens: Vec<EditionToken>,
    starts_paragraph: bool,
    /// The finished sentences. The last should wait for the next, which joins it if it is only punctuation.
    pub(super) sentences: VecDeque<Sentence>,
    /// The tokens that turned out to be numbering, speakers or another language.
    pub(super) passed_over: EnumMap<Matter, Amount>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(settings: Settings<'a>) -> Self {
        Self {
            settings,
            tokeniser: Tokeniser::default(),
            stretch: Stretch::default(),
            stretch_gap: Gap::None,
            stretch_marks: Marks::default(),
            gap: Gap::Line,
            pending_break: None,
            tokens: Vec::new(),
            starts_paragraph: true,
            sentences: VecDeque::new(),
            passed_over: EnumMap::default(),
        }
    }

    /// Takes the next characters of the text.
    pub(super) fn text(&mut self, mut text: &str, mut origin: Origin, marks: &Marks) {
        while let Some(first) = text.chars().next() {
            let length = if is_separator(first) {
                self.widen(match first {
                    '\n' | '\r' => Gap::Line,
                    '\t' => Gap::Wide,
                    _ if self.gap == Gap::Space => Gap::Wide,
                    _ => Gap::Space,
                });
                first.len_utf8()
            } else {
                let length = text.find(is_separator).unwrap_or(text.len());
                self.start_part(first, marks);
                self.stretch.push(&text[..length], origin);
                length
            };
            origin = origin.after(&text[..length]);
            text = &text[length..];
        }
    }

    pub(super) fn mark(&mut self, mark: Break) {
        match (mark, self.pending_break) {
            (Break::InWord | Break::Word, Some(Break::Lacuna)) => {}
            // A page's running head or number may stand between the halves of a word.
            (Break::Token | Break::Word, Some(Break::InWord)) | (Break::Token, Some(_)) => {}
            (Break::InWord | Break::Token | Break::Word | Break::Lacuna, _) => {
                self.pending_break = Some(mark)
            }
            (Break::Line, _) => self.widen(Gap::Line),
            (Break::Sentence, _) => self.end_sentence(),
            (Break::Paragraph, _) => {
                self.end_sentence();
                self.starts_paragraph = true;
                self.tokeniser = Tokeniser::default();
            }
        }
    }

    /// Whether the last character was one that ends sentences.
    pub(super) fn has_stopped(&self) -> bool {
        self.stretch.text().ends_with(['.', '?', '!'])
    }

    /// Whether the last character was a hyphen.
    pub(super) fn ends_in_hyphen(&self) -> bool {
        self.stretch.text().ends_with(HYPHENS)
    }

    /// Makes the gap before the next character at least this.
    fn widen(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Decides whether text that starts with this character continues the stretch or starts a new one.
    fn start_part(&mut self, first: char, marks: &Marks) {
        let pending_break = self.pending_break.take();
        match pending_break {
            Some(Break::InWord) => self.rejoin(),
            Some(Break::Word | Break::Lacuna) if is_letter(first) => self.widen(Gap::Space),
            Some(Break::Token) if is_letter(first) && self.stretch.text().ends_with(is_letter) => {
                self.widen(Gap::Space);
            }
            _ => {}
        }
        if self.gap == Gap::Line
            && self.is_hyphenated(first)
            && pending_break != Some(Break::Lacuna)
            && self.settings.sentence_ends != SentenceEnds::Given
        {
            self.rejoin();
        }
        if self.gap != Gap::None || self.stretch.text().is_empty() {
            self.end_stretch();
            self.stretch_gap = mem::take(&mut self.gap);
            self.stretch_marks.clone_from(marks);
        }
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

    fn end_sentence(&mut self) {
        self.end_stretch();
        self.gap = Gap::Line;
        self.pending_break = None;
        self.cut(true);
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
                citation: self.stretch_marks.citation.clone(),
                gap: mem::take(&mut self.stretch_gap),
                is_language_doubtful: self.stretch_marks.is_language_doubtful,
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
        if self.tokens.is_empty() {
            return;
        }
        let mut tokens = mem::take(&mut self.tokens);
        self.drop_other_language(&mut tokens);
        if let Some(is_listed) = self.settings.is_listed {
            join_listed(&mut tokens, is_listed);
        }
        attach_stops(&mut tokens);
        let Settings { is_name, sentence_ends, numbering, selection, .. } = &mut self.settings;
        if let Some(numbering) = numbering {
            numbering.drop_from(&mut tokens, is_whole, *is_name, |matter, marker| {
                let is_dropped = !selection.has(matter);
                for token in marker.iter().filter(|_| is_dropped) {
                    self.passed_over[matter] += Amount::of_token(&token.form);
                }
                is_dropped
            });
        }
        let (is_name, sentence_ends) = (*is_name, *sentence_ends);
        let mut rest = tokens.drain(..);
        while rest.len() > 0 {
            let length = sentence_ends.first_length(rest.as_slice(), is_name);
            if !is_whole && length + LOOKAHEAD_TOKENS > rest.len() {
                break;
            }
            self.add(rest.by_ref().take(length).collect());
        }
        // The next paragraph fills the same buffer.
        let mut kept_back = Vec::from_iter(rest);
        tokens.append(&mut kept_back);
        self.tokens = tokens;
    }

    /// Drops the tokens whose language is in doubt, if their words show that it is not Latin.
    fn drop_other_language(&mut self, tokens: &mut Vec<EditionToken>) {
        let words = tokens.iter().filter(|token| token.is_language_doubtful && token.is_word());
        if self.settings.selection.has(Matter::OtherLanguages)
            || !is_other_language(words.map(|word| &*word.form))
        {
            return;
        }
        for token in tokens.extract_if(.., |token| token.is_language_doubtful) {
            self.passed_over[Matter::OtherLanguages] += Amount::of_token(&token.form);
        }
    }

    /// Punctuation alone joins the sentence before it, or at the start of a text the one after it.
    fn add(&mut self, tokens: Vec<EditionToken>) {
        let is_bare =
            |tokens: &[EditionToken]| !tokens.iter().any(|it| it.is_word() || it.is_number());
        let starts_paragraph = mem::take(&mut self.starts_paragraph);
        match self.sentences.back_mut() {
            Some(last)
                if (is_bare(&tokens) || is_bare(&last.tokens))
                    && last.tokens.len() < MAX_TOKENS =>
            {
                last.tokens.extend(tokens);
            }
            _ => self.sentences.push_back(Sentence { tokens, starts_paragraph }),
        }
    }
}
