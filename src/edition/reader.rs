//! From a file to sentences: [`Reader::read`].

use std::io::{BufRead, Read};

use super::account::Account;
use super::alto::Alto;
use super::error::{EditionError, MAX_MARKUP_BYTES};
use super::html::HtmlWalk;
use super::intake::Intake;
use super::layout::Layout;
use super::listed::FormTest;
use super::matter::Selection;
use super::numbering::Numbering;
use super::page::PageXml;
use super::plain::{LineRules, PlainText};
use super::scanner::Settings;
use super::sentences::{NameTest, SentenceEnds};
use super::tei::Tei;
use super::token::Sentence;
use super::xml::XmlWalk;
use crate::text::TextError;

/// Reads files of one layout.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// How they hold their text.
    pub layout: Layout,
    /// What is read beside the main text.
    pub selection: Selection,
    /// Tells whether a capital after an abbreviation starts a sentence.
    pub is_name: NameTest<'a>,
    /// Tells the forms that are one token whatever stops or hyphens they have, such as the user's
    /// own abbreviations.
    pub is_listed: Option<FormTest<'a>>,
    /// Whether someone is typing and waits for each sentence. A stop at a line's end then ends one.
    pub is_typed: bool,
    /// Whether plain text is read for a search, in which no word may be lost. Numbering, speakers and
    /// licences are then kept, stray markup is not refused, a hyphenated word may span blank lines,
    /// and every stop ends a sentence.
    pub is_verbatim: bool,
}

/// Reads a little more of a document, and returns whether there was any.
type Step<'a> = Box<dyn FnMut(&mut Intake) -> Result<bool, EditionError> + 'a>;

impl<'a> Reader<'a> {
    /// A reader for tagging that cannot tell names from other words.
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            selection: Selection::default(),
            is_name: &|_| None,
            is_listed: None,
            is_typed: false,
            is_verbatim: false,
        }
    }

    /// Hands each sentence of a UTF-8 input to `take`, and returns the account of its text. If the input
    /// has a fault, the sentences before the fault are handed over before the error is returned.
    pub fn read<E: From<EditionError>>(
        self,
        input: impl BufRead,
        mut take: impl FnMut(Sentence) -> Result<(), E>,
    ) -> Result<Account, E> {
        let mut document = String::new();
        let mut step = self.open(input, &mut document)?;
        let mut intake = Intake::new(self.settings());
        loop {
            let outcome = step(&mut intake);
            let is_finished = !matches!(outcome, Ok(true));
            if is_finished {
                intake.finish();
            }
            while let Some(sentence) = intake.next_sentence(is_finished || self.is_typed) {
                take(sentence)?;
            }
            if !outcome? {
                return Ok(intake.account);
            }
        }
    }

    /// Starts to read an input. Plain text streams, and markup is loaded into `document` first.
    fn open<'d>(
        self,
        input: impl BufRead + 'd,
        document: &'d mut String,
    ) -> Result<Step<'d>, EditionError> {
        Ok(match self.layout {
            Layout::Text | Layout::Lines | Layout::Tesserae => {
                let Self { layout, is_typed, is_verbatim, .. } = self;
                let mut text = PlainText::new(input, LineRules { layout, is_typed, is_verbatim });
                Box::new(move |intake| text.step(intake))
            }
            Layout::Html => {
                let mut walk = HtmlWalk::new(load(input, document)?);
                Box::new(move |intake| Ok(walk.step(intake)))
            }
            Layout::Tei => {
                let mut walk = XmlWalk::new(load(input, document)?, Tei::default());
                Box::new(move |intake| walk.step(intake))
            }
            Layout::Alto => {
                let mut walk = XmlWalk::new(load(input, document)?, Alto::default());
                Box::new(move |intake| walk.step(intake))
            }
            Layout::Page => {
                let mut walk = XmlWalk::new(load(input, document)?, PageXml::default());
                Box::new(move |intake| walk.step(intake))
            }
        })
    }

    fn settings(self) -> Settings<'a> {
        let sentence_ends = match self.layout {
            Layout::Lines => SentenceEnds::Given,
            _ if self.is_verbatim => SentenceEnds::AtEveryStop,
            _ => SentenceEnds::ByContext,
        };
        let is_unmarked = matches!(self.layout, Layout::Text | Layout::Html);
        Settings {
            is_name: self.is_name,
            is_listed: self.is_listed,
            sentence_ends,
            numbering: (!self.is_verbatim).then(|| Numbering::new(is_unmarked)),
            selection: self.selection,
        }
    }
}

/// Reads a whole input into `document`.
fn load(input: impl Read, document: &mut String) -> Result<&str, EditionError> {
    let mut bytes = Vec::new();
    input.take(MAX_MARKUP_BYTES + 1).read_to_end(&mut bytes).map_err(TextError::from)?;
    if bytes.len() as u64 > MAX_MARKUP_BYTES {
        return Err(EditionError::TooLarge);
    }
    *document = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        TextError::NotUtf8(1 + memchr::memchr_iter(b'\n', valid).count() as u64)
    })?;
    Ok(document)
}
