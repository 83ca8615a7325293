//! Walks XML or HTML, and skips the elements that its [`Dialect`] does not count as text.

use super::error::EditionError;
use super::origin::{Origin, Position};
use super::scanner::Scanner;
use crate::text::{Element, Node, Nodes, Syntax};

/// What the elements of one kind of markup mean.
pub(super) trait Dialect {
    const SYNTAX: Syntax;

    /// Tells the scanner of an element that starts. Returns whether its content is text, or else why
    /// it is not understood.
    fn open(&mut self, element: &Element, scanner: &mut Scanner) -> Result<bool, String>;

    /// Tells the scanner of the end of an element whose content was text.
    fn close(&mut self, name: &str, scanner: &mut Scanner);

    /// Whether white space at this place is only the indentation of the file.
    fn ignores_text(&self) -> bool {
        false
    }

    /// Whether an element that starts ends one that is being skipped, with no end tag.
    fn ends(_skipped: &str, _opened: &str) -> bool {
        false
    }
}

pub(super) struct Walk<'a, D> {
    document: &'a str,
    nodes: Nodes<'a>,
    dialect: D,
    /// The name of the element that is being skipped, and how many of that name are open.
    skipped: Option<(String, usize)>,
    /// The last place whose characters have been counted.
    counted: Position,
}

impl<'a, D: Dialect> Walk<'a, D> {
    pub(super) fn new(document: &'a str, dialect: D) -> Self {
        let nodes = Nodes::new(document, D::SYNTAX);
        Self { document, nodes, dialect, skipped: None, counted: Position::default() }
    }

    /// Reads one node, and returns whether there was one.
    pub(super) fn step(&mut self, scanner: &mut Scanner) -> Result<bool, EditionError> {
        self.visit(scanner).map_err(|cause| {
            let read = &self.document.as_bytes()[..self.nodes.position().min(self.document.len())];
            EditionError::Markup {
                line: 1 + memchr::memchr_iter(b'\n', read).count() as u64,
                cause,
            }
        })
    }

    fn visit(&mut self, scanner: &mut Scanner) -> Result<bool, String> {
        let Some((node, bytes)) = self.nodes.read().map_err(|cause| cause.to_string())? else {
            return self
                .skipped
                .take()
                .map_or(Ok(false), |(name, _)| Err(format!("<{name}> is never closed")));
        };
        if self.skips(&node) {
            return Ok(true);
        }
        match node {
            Node::Open(element) => {
                match (self.dialect.open(&element, scanner)?, element.is_empty) {
                    (true, true) => self.dialect.close(&element.name, scanner),
                    (false, false) => self.skipped = Some((element.name.into_owned(), 1)),
                    _ => {}
                }
            }
            Node::Close(name) => self.dialect.close(&name, scanner),
            Node::Text(text) if self.dialect.ignores_text() && text.trim().is_empty() => {}
            Node::Text(text) => scanner.text(text, self.origin(bytes.start)),
            Node::Entity(written, Some(meaning)) => {
                scanner.text(&meaning, self.origin(bytes.start).replacing(written));
            }
            // `&c;` is the abbreviation, and a browser shows any unknown reference as it stands.
            Node::Entity(written, None) if written == "&c;" || D::SYNTAX == Syntax::Html => {
                scanner.text(written, self.origin(bytes.start));
            }
            Node::Entity(written, None) => {
                return Err(format!("the entity {written} is not known"));
            }
        }
        Ok(true)
    }

    fn skips(&mut self, node: &Node) -> bool {
        let Some((name, depth)) = &mut self.skipped else { return false };
        match node {
            Node::Open(element) if D::ends(name, &element.name) => {
                self.skipped = None;
                return false;
            }
            Node::Open(element) if element.name == *name && !element.is_empty => *depth += 1,
            Node::Close(closed) if closed == name => *depth -= 1,
            _ => {}
        }
        self.skipped.take_if(|(_, depth)| *depth == 0);
        true
    }

    /// The origin of text that starts at a byte. Bytes must be asked for in ascending order.
    fn origin(&mut self, byte: usize) -> Origin {
        self.counted = self.counted.after(&self.document[self.counted.byte as usize..byte]);
        Origin::Literal(self.counted)
    }
}

/// Whether a name is in a list that is separated by spaces.
pub(super) fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|other| other == name)
}
