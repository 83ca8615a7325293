//! The text of a web page. html5gum finds its tags as a browser would, so no page is refused.

mod elements;

use html5gum::{DefaultEmitter, StartTag, StringReader, Token, Tokenizer};

use elements::{BLOCKS, CODE, LEAF_BLOCKS, METADATA, SIBLINGS, VOID, WRAPPERS, matter_of};

use super::intake::{Intake, Language};
use super::matter::Matter;
use super::origin::{Origin, Position};
use super::scanner::Break;
use super::xml::is_among;
use crate::text::is_latin_tag;

/// Deeper elements count as empty, as they do in browsers. This bounds the search for an end tag's start.
const MAX_DEPTH: usize = 512;

/// The longest character reference, `&CounterClockwiseContourIntegral;`, has this many bytes.
const MAX_REFERENCE_BYTES: usize = 33;

pub(super) struct HtmlWalk<'a> {
    document: &'a str,
    tokens: Tokenizer<StringReader<'a>, DefaultEmitter<usize>>,
    /// The byte at which the tokeniser started.
    base: usize,
    open: Vec<OpenElement>,
    /// The last place whose characters have been counted.
    counted: Position,
}

struct OpenElement {
    name: String,
    language: Language,
    /// The kind of matter that starts with it.
    matter: Option<Matter>,
    /// The break that its start and its end make.
    edge: Option<Break>,
}

impl<'a> HtmlWalk<'a> {
    pub(super) fn new(document: &'a str) -> Self {
        let tokens = tokenise(document);
        Self { document, tokens, base: 0, open: Vec::new(), counted: Position::default() }
    }

    /// Reads one tag or one run of text, and returns whether there was any.
    pub(super) fn step(&mut self, intake: &mut Intake) -> bool {
        let Some(Ok(token)) = self.tokens.next() else { return false };
        match token {
            Token::StartTag(tag) => self.start_tag(&tag, intake),
            Token::EndTag(tag) => self.end_tag(&String::from_utf8_lossy(&tag.name), intake),
            Token::String(text) => {
                self.text(self.base + text.span.start, self.base + text.span.end, intake);
            }
            _ => {}
        }
        true
    }

    fn start_tag(&mut self, tag: &StartTag<usize>, intake: &mut Intake) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |name: &str| {
            tag.attributes.get(name.as_bytes()).and_then(|value| str::from_utf8(&value.value).ok())
        };
        let end = self.base + tag.span.end;
        self.end_implied(&name, intake);

        let classes = ["class", "role"].into_iter().filter_map(attribute);
        let matter =
            matter_of(&name, classes.flat_map(str::split_whitespace), &self.document[end..]);
        let edge = match matter {
            _ if is_among(BLOCKS, &name) => Some(Break::Paragraph),
            _ if name == "br" => Some(Break::Line),
            Some(Matter::Deletions) | None => None,
            Some(_) => Some(Break::Word),
        };
        if let Some(edge) = edge {
            intake.mark(edge);
        }
        // XHTML closes even `<script/>` and `<title/>` so. The tokeniser would take the rest of the
        // page for their content, and therefore starts anew.
        if tag.self_closing && html5gum::naive_next_state(&tag.name).is_some() {
            self.tokens = tokenise(&self.document[end..]);
            self.base = end;
        }
        if tag.self_closing || is_among(VOID, &name) || self.open.len() == MAX_DEPTH {
            return;
        }
        let language = match attribute("lang").or(attribute("xml:lang")).and_then(is_latin_tag) {
            Some(true) => Language::Latin,
            Some(false) if is_among(WRAPPERS, &name) => Language::Doubtful,
            Some(false) => Language::Other,
            None => self.language(),
        };
        if let Some(matter) = matter {
            intake.enter(matter);
        }
        intake.set_language(language);
        self.open.push(OpenElement { name, language, matter, edge });
    }

    /// Ends the elements that HTML lets an element of this name end. Otherwise a heading or a note's
    /// mark without its end tag would take the rest of the page with it.
    fn end_implied(&mut self, name: &str, intake: &mut Intake) {
        if !is_among(METADATA, name) {
            self.end_head(intake);
        }
        if !is_among(BLOCKS, name) {
            return;
        }
        let is_ended = |open: &OpenElement| {
            let holds_blocks = is_among(BLOCKS, &open.name) || is_among("svg template", &open.name);
            let is_sibling = |group: &&str| is_among(group, name) && is_among(group, &open.name);
            !holds_blocks
                || is_among(LEAF_BLOCKS, &open.name)
                || SIBLINGS.iter().any(is_sibling)
                || (name == "tr" && is_among("td th", &open.name))
        };
        while self.open.last().is_some_and(is_ended) {
            self.close(intake);
        }
    }

    fn end_head(&mut self, intake: &mut Intake) {
        if self.open.last().is_some_and(|open| open.name == "head") {
            self.close(intake);
        }
    }

    fn end_tag(&mut self, name: &str, intake: &mut Intake) {
        // The end tag of one heading ends a heading of any level.
        let is_heading = |name: &str| name != "p" && is_among(LEAF_BLOCKS, name);
        let is_start =
            |open: &OpenElement| open.name == name || (is_heading(name) && is_heading(&open.name));
        match self.open.iter().rposition(is_start) {
            Some(depth) => (depth..self.open.len()).for_each(|_| self.close(intake)),
            None if name == "br" => intake.mark(Break::Line),
            None if is_among(BLOCKS, name) => intake.mark(Break::Paragraph),
            None => {}
        }
    }

    fn close(&mut self, intake: &mut Intake) {
        let Some(element) = self.open.pop() else { return };
        if element.matter.is_some() {
            intake.leave();
        }
        if let Some(edge) = element.edge {
            intake.mark(edge);
        }
        intake.set_language(self.language());
    }

    fn language(&self) -> Language {
        self.open.last().map(|element| element.language).unwrap_or_default()
    }

    /// Reads the text between two bytes. The tokeniser gives it decoded, but each token needs its own
    /// offsets, so character references are decoded here one by one.
    fn text(&mut self, start: usize, end: usize, intake: &mut Intake) {
        let start = start.max(self.counted.byte as usize);
        let mut text = self.document.get(start..end).unwrap_or_default();
        if text.is_empty() || self.open.last().is_some_and(|open| is_among(CODE, &open.name)) {
            return;
        }
        if !text.trim().is_empty() {
            self.end_head(intake);
        }
        self.counted = self.counted.after(&self.document[self.counted.byte as usize..start]);
        while !text.is_empty() {
            let origin = Origin::Literal(self.counted);
            let length = match reference(text) {
                Some((length, meaning)) => {
                    intake.text(&meaning, origin.replacing(&text[..length]));
                    length
                }
                None => {
                    let later = memchr::memchr(b'&', &text.as_bytes()[1..]);
                    let length = later.map_or(text.len(), |at| at + 1);
                    intake.text(&text[..length], origin);
                    length
                }
            };
            self.counted = self.counted.after(&text[..length]);
            text = &text[length..];
        }
    }
}

fn tokenise(html: &str) -> Tokenizer<StringReader<'_>, DefaultEmitter<usize>> {
    let mut emitter = DefaultEmitter::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter)
}

/// The length and the meaning of the character reference that a text starts with.
fn reference(text: &str) -> Option<(usize, String)> {
    let name = text.strip_prefix('&')?.bytes().take(MAX_REFERENCE_BYTES);
    let mut length =
        1 + name.take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
    length += usize::from(text[length..].starts_with(';'));
    let mut written = &text[..length];
    let mut meaning = String::new();
    for token in tokenise(written).flatten() {
        if let Token::String(decoded) = token {
            meaning.push_str(&String::from_utf8_lossy(&decoded.value));
        }
    }
    // A reference may lack its semicolon, and the letters after it then come back as they were.
    while meaning.chars().nth(1).is_some()
        && written.chars().next_back() == meaning.chars().next_back()
    {
        meaning.pop();
        written = &written[..written.len() - 1];
    }
    (written.len() > 1).then_some((written.len(), meaning))
}
