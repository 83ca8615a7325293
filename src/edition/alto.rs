//! ALTO, in which OCR and handwriting recognition store a page's words as attributes.

use foldhash::HashMap;

use super::error::MAX_CITATION_BYTES;
use super::intake::Intake;
use super::matter::Matter;
use super::origin::Origin;
use super::scanner::Break;
use super::xml::{Dialect, StartTag};
use super::zones::matter_of_zone;
use crate::text::{Element, Node, Nodes, Syntax};

#[derive(Default)]
pub(super) struct Alto {
    /// For each open element, whether some matter starts with it.
    starts_matter: Vec<bool>,
    /// The matter that each of the file's tags marks, by the tag's ID.
    tags: HashMap<String, Matter>,
    pages: u64,
    /// The name of the current page in citations.
    page: String,
    /// How many lines of the page's main text have started.
    lines: u64,
}

impl<'a> Dialect<'a> for Alto {
    fn open(&mut self, tag: &StartTag<'a>, intake: &mut Intake) -> Result<(), String> {
        let element = &tag.element;
        let matter = self.matter_of(element);
        if let Some(matter) = matter {
            intake.enter(matter);
        }
        self.starts_matter.push(matter.is_some());
        match &*element.name {
            "othertag" | "layouttag" | "structuretag" => {
                let matter = element.attribute("label").and_then(|label| matter_of_zone(&label));
                self.tags.extend(element.attribute("id").map(String::from).zip(matter));
            }
            "page" => self.start_page(element),
            "textline" => {
                self.lines += u64::from(!self.starts_matter.contains(&true));
                intake.cite(Some(&format!("{}.{}", self.page.as_str(), self.lines.max(1))));
                intake.mark(Break::Line);
            }
            "sp" => intake.text(" ", tag.origin.replacing(tag.written)),
            "hyp" => intake.mark(Break::InWord),
            "string" => {
                // Many programs write no `SP` between two words.
                let is_second_half =
                    element.attribute("subs_type").is_some_and(|it| it == "HypPart2");
                intake.mark(if is_second_half { Break::InWord } else { Break::Word });
                read_content(tag, intake)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, _: &str, intake: &mut Intake) -> Result<(), String> {
        intake.mark(Break::Word);
        if self.starts_matter.pop() == Some(true) {
            intake.leave();
        }
        Ok(())
    }

    fn text(&mut self, text: &str, origin: Origin, intake: &mut Intake) -> Result<(), String> {
        // White space between elements is only the indentation of the file.
        if !text.trim().is_empty() {
            intake.text(text, origin);
        }
        Ok(())
    }
}

impl Alto {
    fn matter_of(&self, element: &Element) -> Option<Matter> {
        match &*element.name {
            "description" | "styles" | "tags" => Some(Matter::Header),
            "alternative" | "variant" => Some(Matter::Apparatus),
            "topmargin" | "bottommargin" => Some(Matter::Headings),
            "leftmargin" | "rightmargin" => Some(Matter::Notes),
            "textblock" | "composedblock" => {
                let references = element.attribute("tagrefs")?;
                references.split_whitespace().find_map(|id| self.tags.get(id).copied())
            }
            _ => None,
        }
    }

    /// A page is cited by the number that is printed on it, or else by its place in the book.
    fn start_page(&mut self, element: &Element) {
        self.pages += 1;
        self.lines = 0;
        let numbers = ["printed_img_nr", "physical_img_nr"].map(|name| element.attribute(name));
        let is_usable = |number: &str| {
            !matches!(number.trim(), "" | "0") && number.len() < MAX_CITATION_BYTES / 2
        };
        let number = numbers.into_iter().flatten().find(|number| is_usable(number));
        self.page = number.map_or_else(|| self.pages.to_string(), String::from);
    }
}

/// Reads the `CONTENT` of a `String` as text, so that its tokens have their offsets in the attribute.
fn read_content(tag: &StartTag, intake: &mut Intake) -> Result<(), String> {
    let Some((before, value)) = tag.element.written_attribute("content") else { return Ok(()) };
    let mut origin = tag.origin.after(before);
    let mut counted = 0;
    let mut nodes = Nodes::new(value, Syntax::Xml);
    while let Some((node, bytes)) = nodes.read().map_err(|cause| cause.to_string())? {
        origin = origin.after(&value[counted..bytes.start]);
        counted = bytes.start;
        match node {
            Node::Entity(written, Some(meaning)) => {
                intake.text(&meaning, origin.replacing(written))
            }
            _ => intake.text(&value[bytes], origin),
        }
    }
    Ok(())
}
