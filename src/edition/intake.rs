//! Receives all the text of a document from the reader of its format, and sends each piece either to
//! a [`Scanner`] or into the [`Account`]. No reader drops text by itself, so none is lost uncounted.

use std::collections::VecDeque;
use std::sync::Arc;

use super::account::{Account, Amount};
use super::matter::Matter;
use super::origin::Origin;
use super::scanner::{Break, Marks, Scanner, Settings};
use super::token::Sentence;
use crate::text::is_separator;

/// What is known of the language of some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Language {
    /// Nothing, so it is taken for Latin.
    #[default]
    Unmarked,
    Latin,
    /// It may well be another language. Each paragraph is judged by its words.
    Doubtful,
    Other,
}

pub(super) struct Intake<'a> {
    settings: Settings<'a>,
    /// The main text, and after it each open aside that is read.
    flows: Vec<Flow<'a>>,
    /// What each call of `enter` has done that `leave` has not undone yet.
    entered: Vec<Entry>,
    /// The outermost open matter that is not selected.
    passed_over: Option<Matter>,
    language: Language,
    marks: Marks,
    /// Whether the text that was last passed over ended inside a word, which has been counted.
    is_in_counted_word: bool,
    pub(super) account: Account,
}

/// Text whose sentences follow each other: the main text, or an aside such as a note.
struct Flow<'a> {
    scanner: Scanner<'a>,
    /// The sentences of its asides. Each waits for the end of the sentence that it interrupts.
    asides: VecDeque<Sentence>,
}

enum Entry {
    ChangesNothing,
    StartsAside,
    StartsPassingOver,
}

impl<'a> Intake<'a> {
    pub(super) fn new(settings: Settings<'a>) -> Self {
        Self {
            settings,
            flows: vec![Flow::new(settings)],
            entered: Vec::new(),
            passed_over: None,
            language: Language::default(),
            marks: Marks::default(),
            is_in_counted_word: false,
            account: Account::default(),
        }
    }

    /// Sets the citation of the text that comes next. Each run of white space in it becomes one
    /// space, since a tab or a line break would break a line of CoNLL-U.
    pub(super) fn cite(&mut self, citation: Option<&str>) {
        let spaced = |text: &str| Arc::from(Vec::from_iter(text.split_whitespace()).join(" "));
        self.marks.citation = citation.map(spaced);
    }

    /// Sets the language of the text that comes next.
    pub(super) fn set_language(&mut self, language: Language) {
        self.language = language;
        self.marks.is_language_doubtful = language == Language::Doubtful;
    }

    /// Starts some matter, which lasts until the matching call of [`leave`](Self::leave).
    pub(super) fn enter(&mut self, matter: Matter) {
        let entry = if self.passed_over.is_some() {
            Entry::ChangesNothing
        } else if !self.settings.selection.has(matter) {
            self.passed_over = Some(matter);
            self.is_in_counted_word = false;
            Entry::StartsPassingOver
        } else if matter.is_aside() {
            self.flows.push(Flow::new(self.settings));
            Entry::StartsAside
        } else {
            Entry::ChangesNothing
        };
        self.entered.push(entry);
    }

    pub(super) fn leave(&mut self) {
        match self.entered.pop() {
            Some(Entry::StartsPassingOver) => {
                self.passed_over = None;
                self.is_in_counted_word = false;
            }
            Some(Entry::StartsAside) => {
                let mut aside = self.flows.pop().expect("the aside has a flow");
                aside.finish(&mut self.account);
                let sentences = std::iter::from_fn(|| aside.next_sentence(true));
                self.flow().asides.extend(sentences);
            }
            Some(Entry::ChangesNothing) | None => {}
        }
    }

    /// Whether the open matter is passed over, whatever it may contain.
    pub(super) fn is_passing_over(&self) -> bool {
        self.passed_over.is_some()
    }

    /// Takes the next characters of the document's text.
    pub(super) fn text(&mut self, text: &str, origin: Origin) {
        if let Some(matter) = self.passed_over {
            self.count(text, matter);
        } else if self.language == Language::Other
            && !self.settings.selection.has(Matter::OtherLanguages)
        {
            self.count(text, Matter::OtherLanguages);
            self.flow().scanner.mark(Break::Word);
        } else {
            self.is_in_counted_word = false;
            let flow = self.flows.last_mut().expect("the main text has a flow");
            flow.scanner.text(text, origin, &self.marks);
        }
    }

    /// Takes a break that the markup or the layout makes.
    pub(super) fn mark(&mut self, mark: Break) {
        self.is_in_counted_word &= mark == Break::InWord;
        if self.passed_over.is_none() {
            self.flow().scanner.mark(mark);
        }
    }

    /// The scanner of the text that was read last.
    pub(super) fn scanner(&self) -> &Scanner<'a> {
        &self.flows.last().expect("the main text has a flow").scanner
    }

    /// Ends the text, after which all its sentences are finished.
    pub(super) fn finish(&mut self) {
        while !self.entered.is_empty() {
            self.leave();
        }
        self.flows[0].finish(&mut self.account);
    }

    /// The next finished sentence. The last is held back unless `all` is set, as it may still grow.
    pub(super) fn next_sentence(&mut self, all: bool) -> Option<Sentence> {
        let sentence = self.flows[0].next_sentence(all)?;
        for token in &sentence.tokens {
            self.account.read += Amount::of_token(&token.form);
        }
        Some(sentence)
    }

    fn flow(&mut self) -> &mut Flow<'a> {
        self.flows.last_mut().expect("the main text has a flow")
    }

    /// Counts text that is passed over. A word is whatever has a letter or a digit between two spaces.
    fn count(&mut self, text: &str, matter: Matter) {
        let amount = &mut self.account.passed_over[matter];
        for character in text.chars() {
            if character.is_alphanumeric() {
                amount.letters += u64::from(character.is_alphabetic());
                amount.words += u64::from(!self.is_in_counted_word);
                self.is_in_counted_word = true;
            } else if is_separator(character) {
                self.is_in_counted_word = false;
            }
        }
    }
}

impl<'a> Flow<'a> {
    fn new(settings: Settings<'a>) -> Self {
        Self { scanner: Scanner::new(settings), asides: VecDeque::new() }
    }

    fn finish(&mut self, account: &mut Account) {
        self.scanner.mark(Break::Paragraph);
        for (matter, amount) in self.scanner.passed_over {
            account.passed_over[matter] += amount;
        }
    }

    /// Its own sentences and those of its asides, in the order in which they start.
    fn next_sentence(&mut self, all: bool) -> Option<Sentence> {
        let start = |sentence: &Sentence| sentence.tokens[0].bytes.start;
        let own = &mut self.scanner.sentences;
        match (own.front(), self.asides.front()) {
            (Some(next), Some(aside)) if start(aside) < start(next) => self.asides.pop_front(),
            (Some(_), _) if all || own.len() > 1 => own.pop_front(),
            (None, _) if all => self.asides.pop_front(),
            _ => None,
        }
    }
}
