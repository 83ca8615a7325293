//! TEI, P4 or P5, and EpiDoc: which kind of matter each element holds, in which language, and what
//! break it makes in the text.

mod beta_code;
mod citation;
mod editions;
mod header;
mod lines;
mod lookahead;
mod readings;

use beta_code::{is_greek_tag, read_beta_code};
use citation::Citation;
use editions::{Editions, has_edited_text};
use header::Header;
use readings::Readings;

use super::error::MAX_CITATION_BYTES;
use super::intake::{Intake, Language};
use super::matter::Matter;
use super::origin::{Origin, Position};
use super::scanner::Break;
use super::xml::{Dialect, StartTag, is_among};
use crate::text::{Element, TeiClass};

/// An empty `g` with one of these in its `type` or `ref` is a sign between the words of an inscription.
const WORD_DIVIDERS: [&str; 5] = ["dot", "hedera", "ivy", "leaf", "punct"];

#[derive(Default)]
pub(super) struct Tei<'a> {
    open: Vec<Frame<'a>>,
    header: Header,
    citation: Citation,
    correction: Option<Correction>,
    /// Whether the last thing was the end of a name, so that a name which starts now is another word.
    follows_name: bool,
    /// Whether the last `w` was the start of a word, which a later `w` completes.
    has_unfinished_word: bool,
}

/// An open element.
struct Frame<'a> {
    class: TeiClass,
    /// The document from its content on.
    content: &'a str,
    language: Language,
    /// Whether that language is Greek, so that ASCII letters are Beta Code.
    is_greek: bool,
    /// The kind of matter that starts with it.
    matter: Option<Matter>,
    /// The break that its end makes in the text around it.
    end: Option<Break>,
    is_in_header: bool,
    /// Whether it is in a note or the like, whose numbers are not those of the work.
    is_beside_text: bool,
    /// Whether a word was unfinished where it started. Other matter, such as a note or another
    /// reading, may stand between the parts of a word, and has words of its own.
    follows_unfinished_word: bool,
    /// Whether it is a `restore`, which cancels the deletions in it.
    restores: bool,
    readings: Option<Readings>,
    /// The editions among its children, once one of those has needed them.
    editions: Option<Editions>,
    /// Whether a child is a `text` with words, once a `sourceDoc` has needed to know.
    has_edited_text: Option<bool>,
}

/// The editor's reading that P4 gives in an attribute, as in `<sic corr="sed">scd</sic>`.
struct Correction {
    text: String,
    /// How many elements are open around the one that has it.
    depth: usize,
    /// The start tag, which the reading replaces if the element has no text.
    tag: Origin,
    /// The start and the end of the element's text.
    replaced: Option<(Position, Position)>,
}

impl<'a> Dialect<'a> for Tei<'a> {
    fn open(&mut self, tag: &StartTag<'a>, intake: &mut Intake) -> Result<(), String> {
        let element = &tag.element;
        let known_class = TeiClass::of(&element.name);
        let mut frame = Frame::within(self.open.last(), known_class, tag.content);
        if frame.is_in_header {
            self.header.open(element);
            // The header is a record, whose fields are no running text.
            if !matches!(frame.class, TeiClass::InWord) {
                frame.end = Some(Break::Word);
            }
        }
        if !intake.is_passing_over() {
            if known_class.is_none() && !frame.is_in_header {
                note_unknown(element, intake);
            }
            self.classify(tag, &mut frame);
        }
        frame.end = edge(element, frame.class).or(frame.end);
        if let Some(start) = self.start_break(element, &frame) {
            intake.mark(start);
        }
        if !frame.is_beside_text {
            self.citation.open(element, frame.class, &self.header.levels);
        }
        if let Some(matter) = frame.matter {
            intake.enter(matter);
            frame.follows_unfinished_word = std::mem::take(&mut self.has_unfinished_word);
        }
        intake.set_language(frame.language);
        self.open.push(frame);
        Ok(())
    }

    fn close(&mut self, name: &str, intake: &mut Intake) -> Result<(), String> {
        let frame = self.open.pop().expect("only open elements are closed");
        if frame.is_in_header {
            self.header.close(name);
        }
        if frame.matter.is_some() {
            intake.leave();
            self.has_unfinished_word = frame.follows_unfinished_word;
        }
        if let Some(correction) = self.correction.take_if(|it| it.depth == self.open.len()) {
            let replaced = correction.replaced.map(|(start, end)| Origin::Replacement(start, end));
            self.read(&correction.text, replaced.unwrap_or(correction.tag), intake)?;
        }
        if !frame.is_beside_text {
            self.citation.close();
        }
        if let Some(end) = frame.end {
            intake.mark(end);
        }
        intake.set_language(self.open.last().map(|parent| parent.language).unwrap_or_default());
        self.follows_name |= frame.class == TeiClass::Name;
        Ok(())
    }

    fn text(&mut self, text: &str, origin: Origin, intake: &mut Intake) -> Result<(), String> {
        let words = text.trim_start();
        let parent = self.open.last();
        if words.is_empty() {
            // White space between readings is only the indentation of the file.
            if parent.is_none_or(|parent| parent.class != TeiClass::Alternatives) {
                intake.text(text, origin);
            }
            return Ok(());
        }
        if parent.is_some_and(|parent| parent.is_in_header) {
            self.header.text(text);
        }
        if let Some(Correction { replaced, .. }) = &mut self.correction {
            let start = origin.after(&text[..text.len() - words.len()]).start();
            let end = origin.after(text.trim_end()).end();
            *replaced = Some((replaced.map_or(start, |(first, _)| first), end));
        }
        self.read(text, origin, intake)
    }
}

impl<'a> Tei<'a> {
    /// Hands text that is more than white space to the intake, with its citation.
    fn read(&mut self, text: &str, origin: Origin, intake: &mut Intake) -> Result<(), String> {
        self.follows_name = false;
        if self.citation.has_changed() && !intake.is_passing_over() {
            let citation = self.citation.at_text(&self.header.levels);
            if citation.as_ref().is_some_and(|citation| citation.len() > MAX_CITATION_BYTES) {
                return Err(format!(
                    "the `n` or `xml:id` attributes make a citation longer than the limit of {MAX_CITATION_BYTES} bytes"
                ));
            }
            intake.cite(citation.as_deref());
        }
        // A note on a Greek passage inherits its language, but is hardly ever in Greek.
        let is_greek =
            self.open.last().is_some_and(|parent| parent.is_greek && !parent.is_beside_text);
        if is_greek && text.is_ascii() && !intake.is_passing_over() {
            read_beta_code(text, origin, intake);
        } else {
            intake.text(text, origin);
        }
        Ok(())
    }

    /// Fills in the matter, the language and the readings of an element that starts.
    fn classify(&mut self, tag: &StartTag<'a>, frame: &mut Frame<'a>) {
        let element = &tag.element;
        frame.matter = match self.is_chosen_reading(&element.name) {
            Some(true) => None,
            Some(false) => Some(Matter::Apparatus),
            None => self.matter_of(element, frame.class),
        };
        // Front matter is often a modern editor's, whatever the language of the work.
        if frame.class == TeiClass::FrontMatter && frame.language != Language::Other {
            frame.language = Language::Doubtful;
        }
        if frame.class == TeiClass::Division {
            self.classify_division(element, frame);
        }
        let is_root = is_among("tei tei.2 teicorpus teicorpus.2", &element.name);
        let language = element.attribute("lang");
        if let Some(tag) = language.as_ref().filter(|_| !is_root) {
            frame.is_greek = is_greek_tag(tag);
        }
        match language.and_then(|tag| self.header.is_latin(&tag)) {
            Some(true) => frame.language = Language::Latin,
            // The root's language is often only that of the header.
            Some(false) if is_root => frame.language = Language::Doubtful,
            Some(false) => frame.language = Language::Other,
            None => {}
        }
        frame.restores = element.name == "restore";
        if frame.class == TeiClass::Alternatives {
            frame.readings = Readings::of(tag, self.header.is_text_outside_apparatus);
        }
        if frame.matter.is_none()
            && self.correction.is_none()
            && let Some(text) = correction_in(element)
        {
            let tag = tag.origin.replacing(tag.written);
            self.correction =
                Some(Correction { text, depth: self.open.len(), tag, replaced: None });
            frame.matter = Some(Matter::Apparatus);
        }
        // A milestone in a heading still starts a chapter.
        frame.is_beside_text |= frame.matter.is_some_and(|matter| {
            matter.is_aside() && !matches!(matter, Matter::Headings | Matter::Speakers)
        });
    }

    /// Whether an element is the one reading of its parent that is the text. None if it is no reading.
    fn is_chosen_reading(&mut self, name: &str) -> Option<bool> {
        // A `rdgGrp` has no readings of its own, and passes the question on to its `app`.
        let parents = self.open.iter_mut().rev();
        let containers = parents.take_while(|parent| parent.class == TeiClass::Alternatives);
        containers.filter_map(|parent| parent.readings.as_mut()).next()?.is_text(name)
    }

    fn matter_of(&mut self, element: &Element, class: TeiClass) -> Option<Matter> {
        match class {
            TeiClass::Header => Some(Matter::Header),
            TeiClass::FrontMatter => Some(Matter::FrontMatter),
            TeiClass::Heading => Some(Matter::Headings),
            TeiClass::Speaker => Some(Matter::Speakers),
            TeiClass::Note | TeiClass::Description => Some(Matter::Notes),
            TeiClass::Bibliography => Some(Matter::Bibliography),
            TeiClass::Apparatus => Some(Matter::Apparatus),
            TeiClass::Deleted => {
                // In EpiDoc, editors print what was erased in antiquity as a part of the text.
                let is_erasure = element.attribute("rend").is_some_and(|it| it == "erasure");
                let is_restored = self.open.last().is_some_and(|parent| parent.restores);
                (!is_erasure && !is_restored).then_some(Matter::Deletions)
            }
            // An entry with a location that stands between paragraphs is in an apparatus of its own.
            TeiClass::Alternatives => {
                let is_apart = self.open.last()?.class == TeiClass::Division;
                (is_apart && element.attribute("loc").is_some()).then_some(Matter::Apparatus)
            }
            _ if element.name == "sourcedoc" => {
                let parent = self.open.last_mut()?;
                let is_second =
                    parent.has_edited_text.get_or_insert_with(|| has_edited_text(parent.content));
                is_second.then_some(Matter::OtherEditions)
            }
            _ => None,
        }
    }

    /// Applies the types of division that EpiDoc defines, and that other projects have taken over.
    fn classify_division(&mut self, element: &Element, frame: &mut Frame) {
        let kind = element.attribute("type").unwrap_or_default().to_lowercase();
        // Perseus gives all parts of a volume one type, and tells them apart by `subtype` or `n`.
        let names = ["type", "subtype", "n"].into_iter().filter_map(|name| element.attribute(name));
        for name in names {
            match &*name.to_lowercase() {
                "apparatus" | "sigla" => frame.matter = Some(Matter::Apparatus),
                "bibliography" => frame.matter = Some(Matter::Bibliography),
                "index" | "notes" => frame.matter = Some(Matter::Notes),
                _ => {}
            }
        }
        match &*kind {
            "edition" if self.sibling_editions().is_some_and(Editions::next_repeats) => {
                frame.matter = Some(Matter::OtherEditions);
            }
            "commentary" | "introduction" | "translation" => {
                // Without an edition beside it, a commentary is the work itself, as that of Servius is.
                let is_editorial = self.sibling_editions().is_some_and(|editions| editions.exist);
                if kind == "translation" {
                    if is_editorial || frame.language != Language::Latin {
                        frame.language = Language::Other;
                    }
                } else if is_editorial {
                    frame.matter = Some(Matter::Notes);
                } else if frame.language != Language::Other {
                    frame.language = Language::Doubtful;
                }
            }
            _ => {}
        }
    }

    fn sibling_editions(&mut self) -> Option<&mut Editions> {
        let parent = self.open.last_mut()?;
        Some(parent.editions.get_or_insert_with(|| Editions::within(parent.content)))
    }

    /// The break that an element's start makes in the text around it.
    fn start_break(&mut self, element: &Element, frame: &Frame) -> Option<Break> {
        let has = |name, values| element.attribute(name).is_some_and(|it| is_among(values, &it));
        match &*element.name {
            "w" => {
                let was_unfinished = self.has_unfinished_word;
                self.has_unfinished_word = has("part", "I M");
                Some(if was_unfinished && has("part", "M F") {
                    Break::InWord
                } else {
                    Break::Token
                })
            }
            "gap" => {
                // The parts on either side of a gap are fragments, even of one word.
                self.has_unfinished_word = false;
                Some(Break::Lacuna)
            }
            name if frame.class == TeiClass::LineBreak || name == "milestone" => {
                Some(if has("break", "no") || has("type", "worddiv inWord") {
                    Break::InWord
                } else if name == "milestone" {
                    Break::Word
                } else {
                    Break::Line
                })
            }
            "g" if element.is_empty => {
                let names = ["type", "ref"].into_iter().filter_map(|name| element.attribute(name));
                let mut names = names.map(|name| name.to_lowercase());
                let divides = |name: String| WORD_DIVIDERS.iter().any(|sign| name.contains(sign));
                names.any(divides).then_some(Break::Word)
            }
            _ if frame.class == TeiClass::Name && self.follows_name => Some(Break::Token),
            _ => frame.end,
        }
    }
}

impl<'a> Frame<'a> {
    /// An element with all that it inherits from its parent. An unknown one is read as running text.
    fn within(parent: Option<&Self>, class: Option<TeiClass>, content: &'a str) -> Self {
        Self {
            class: class.unwrap_or(TeiClass::Inline),
            content,
            language: parent.map(|parent| parent.language).unwrap_or_default(),
            is_greek: parent.is_some_and(|parent| parent.is_greek),
            matter: None,
            end: None,
            is_in_header: class == Some(TeiClass::Header)
                || parent.is_some_and(|it| it.is_in_header),
            is_beside_text: parent.is_some_and(|parent| parent.is_beside_text),
            follows_unfinished_word: false,
            restores: false,
            readings: None,
            editions: None,
            has_edited_text: None,
        }
    }
}

/// The break that both the start and the end of an element make.
fn edge(element: &Element, class: TeiClass) -> Option<Break> {
    use TeiClass::{
        Bibliography, Block, Division, FrontMatter, Header, Heading, Line, Note, Phrase, Speaker,
    };
    match class {
        _ if element.name == "w" => Some(Break::Token),
        Division | Block | FrontMatter => Some(Break::Paragraph),
        Line => Some(Break::Line),
        Phrase => Some(Break::Word),
        Header | Note | Bibliography | Heading | Speaker if !element.is_empty => Some(Break::Word),
        _ => None,
    }
}

/// The editor's reading, if the element gives it in an attribute as P4 does.
fn correction_in(element: &Element) -> Option<String> {
    let attribute = match &*element.name {
        "sic" => "corr",
        "abbr" => "expan",
        "orig" => "reg",
        _ => return None,
    };
    element.attribute(attribute).filter(|text| !text.trim().is_empty()).map(String::from)
}

fn note_unknown(element: &Element, intake: &mut Intake) {
    match element.attribute("href") {
        Some(file) if element.name == "include" => intake.account.add_not_loaded(&file),
        _ => intake.account.add_unknown_element(&element.name),
    }
}
