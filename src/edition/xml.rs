//! Walks an XML document for a [`Dialect`]: expands its entities, and refuses it if it is ill-formed.

use std::borrow::Cow;

use super::error::{EditionError, MAX_TEI_DEPTH};
use super::intake::Intake;
use super::origin::{Origin, Position};
use crate::text::{Element, Node, Nodes, Syntax};

/// A document's own entities may add this many bytes to it, and as many again as it has itself.
/// Without a limit, a few lines of entities that refer to each other would expand to gigabytes.
const ENTITY_BYTES: usize = 1 << 20;
/// How deeply entities may refer to each other. It also stops one that refers to itself.
const MAX_ENTITY_DEPTH: usize = 16;

/// The entities of XML itself. A document may declare them again, but not change them.
const PREDEFINED: [&str; 5] = ["&amp;", "&apos;", "&gt;", "&lt;", "&quot;"];

/// What the elements of one kind of XML mean. An error is the reason why the document is refused.
pub(super) trait Dialect<'a> {
    fn open(&mut self, tag: &StartTag<'a>, intake: &mut Intake) -> Result<(), String>;

    /// Takes the end of the element that was opened last, which may be an empty one.
    fn close(&mut self, name: &str, intake: &mut Intake) -> Result<(), String>;

    fn text(&mut self, text: &str, origin: Origin, intake: &mut Intake) -> Result<(), String>;
}

/// The start of an element.
pub(super) struct StartTag<'a> {
    pub(super) element: Element<'a>,
    /// The tag as it is written.
    pub(super) written: &'a str,
    pub(super) origin: Origin,
    /// The document from the element's content on, for looking ahead. Nothing if the element is empty.
    pub(super) content: &'a str,
}

pub(super) struct XmlWalk<'a, D> {
    document: &'a str,
    nodes: Nodes<'a>,
    dialect: D,
    /// The names of the open elements.
    open: Vec<Cow<'a, str>>,
    /// The last place whose characters have been counted.
    counted: Position,
    /// How many more bytes the document's own entities may add.
    entity_allowance: usize,
}

impl<'a, D: Dialect<'a>> XmlWalk<'a, D> {
    pub(super) fn new(document: &'a str, dialect: D) -> Self {
        Self {
            document,
            nodes: Nodes::new(document, Syntax::Xml),
            dialect,
            open: Vec::new(),
            counted: Position::default(),
            entity_allowance: ENTITY_BYTES + document.len(),
        }
    }

    /// Reads one node, and returns whether there was one.
    pub(super) fn step(&mut self, intake: &mut Intake) -> Result<bool, EditionError> {
        self.next_node(intake).map_err(|cause| {
            let read = &self.document.as_bytes()[..self.nodes.position().min(self.document.len())];
            let line = 1 + memchr::memchr_iter(b'\n', read).count() as u64;
            EditionError::Markup { line, cause }
        })
    }

    fn next_node(&mut self, intake: &mut Intake) -> Result<bool, String> {
        let Some((node, bytes)) = self.nodes.read().map_err(|cause| cause.to_string())? else {
            return match self.open.last() {
                Some(name) => Err(format!("<{name}> is never closed")),
                None => Ok(false),
            };
        };
        self.counted = self.counted.after(&self.document[self.counted.byte as usize..bytes.start]);
        let source = self.document[bytes.start..].split_at(bytes.len());
        self.visit(node, source, Origin::Literal(self.counted), 0, intake)?;
        Ok(true)
    }

    /// Takes a node with its source and all that follows it. `depth` counts the entities around it.
    fn visit(
        &mut self,
        node: Node<'a>,
        (written, following): (&'a str, &'a str),
        origin: Origin,
        depth: usize,
        intake: &mut Intake,
    ) -> Result<(), String> {
        match node {
            Node::Open(element) => {
                if self.open.len() == MAX_TEI_DEPTH {
                    return Err(format!(
                        "elements are nested deeper than the limit of {MAX_TEI_DEPTH}"
                    ));
                }
                let content = if element.is_empty { "" } else { following };
                let tag = StartTag { element, written, origin, content };
                self.dialect.open(&tag, intake)?;
                if tag.element.is_empty {
                    return self.dialect.close(&tag.element.name, intake);
                }
                self.open.push(tag.element.name);
                Ok(())
            }
            Node::Close(name) => {
                self.open.pop();
                self.dialect.close(&name, intake)
            }
            Node::Text(text) => self.dialect.text(text, origin, intake),
            Node::Entity(_, meaning) => self.entity(written, meaning, origin, depth, intake),
        }
    }

    /// Takes a reference such as `&aelig;`, with the meaning that HTML gives it. The entity sets of
    /// TEI P4 have the same names, so that meaning serves for a DTD that is not loaded.
    fn entity(
        &mut self,
        written: &str,
        meaning: Option<Cow<str>>,
        origin: Origin,
        depth: usize,
        intake: &mut Intake,
    ) -> Result<(), String> {
        let doctype = self.nodes.doctype.as_ref();
        let name = &written["&".len()..written.len() - ";".len()];
        let own = doctype.and_then(|doctype| doctype.entities.get(name).copied());
        match (own.filter(|_| !PREDEFINED.contains(&written)), meaning) {
            (Some(text), _) => self.expand(text, origin.replacing(written), depth + 1, intake),
            (None, Some(meaning)) => self.dialect.text(&meaning, origin.replacing(written), intake),
            // This is the abbreviation for `et cetera`, which Perseus leaves unescaped.
            _ if written == "&c;" => self.dialect.text(written, origin, intake),
            _ if intake.is_passing_over() => Ok(()),
            _ if doctype.is_some_and(|doctype| doctype.has_external_parts) => {
                intake.account.add_not_loaded(written);
                Ok(())
            }
            _ => Err(format!("the entity {written} is not declared")),
        }
    }

    /// Reads the text of one of the document's own entities, which may hold elements.
    fn expand(
        &mut self,
        text: &'a str,
        origin: Origin,
        depth: usize,
        intake: &mut Intake,
    ) -> Result<(), String> {
        if depth > MAX_ENTITY_DEPTH {
            return Err(format!(
                "entities refer to each other deeper than the limit of {MAX_ENTITY_DEPTH}"
            ));
        }
        self.entity_allowance = self.entity_allowance.checked_sub(text.len()).ok_or_else(|| {
            let mebibytes = ENTITY_BYTES >> 20;
            format!("entities expand to more than the limit of the file's size and {mebibytes} MiB")
        })?;
        let open_before = self.open.len();
        let mut nodes = Nodes::new(text, Syntax::Xml);
        while let Some((node, bytes)) = nodes.read().map_err(|cause| cause.to_string())? {
            self.visit(node, text[bytes.start..].split_at(bytes.len()), origin, depth, intake)?;
        }
        match self.open.get(open_before) {
            Some(name) => Err(format!("<{name}> is never closed in its entity")),
            None => Ok(()),
        }
    }
}

/// Whether a name is in a list that is separated by spaces.
pub(super) fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|other| other == name)
}
