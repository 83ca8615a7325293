//! XML and HTML as a stream of nodes. The corpora, `leaks` and `tag` all read them here.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::{resolve_html5_entity, unescape};
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};

use super::doctype::Doctype;

/// How much is forgiven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Xml,
    /// Elements may stay open, an `&` may stand alone, and a script holds no tags.
    Html,
}

#[derive(Debug)]
pub(crate) enum Node<'a> {
    Open(Element<'a>),
    /// With the element's name. An empty element has none of these.
    Close(Cow<'a, str>),
    /// Characters as they stand in the file.
    Text(&'a str),
    /// A reference such as `&aelig;`, and what it stands for if HTML defines it.
    Entity(&'a str, Option<Cow<'static, str>>),
}

#[derive(Debug)]
pub(crate) struct Element<'a> {
    /// In lower case, and without a namespace.
    pub(crate) name: Cow<'a, str>,
    /// Whether it closes itself, as `<lb/>` does.
    pub(crate) is_empty: bool,
    /// The start tag from its `<` to the end of its attributes.
    tag: &'a str,
    /// The byte of `tag` after the name.
    name_end: usize,
}

impl<'a> Element<'a> {
    /// The names, in the form of the element's own, and the values.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = (Cow<'a, str>, Cow<'a, str>)> {
        self.attribute_spans().map(|(name, value)| (name_of(name), unescaped(&self.tag[value])))
    }

    /// The value of an attribute, whose name is given in lower case and without a namespace.
    pub(crate) fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        self.written_attribute(name).map(|(_, value)| unescaped(value))
    }

    /// The start tag up to an attribute's value, and that value with its entities as they are written.
    pub(crate) fn written_attribute(&self, name: &str) -> Option<(&'a str, &'a str)> {
        if self.name_end == self.tag.len() {
            return None;
        }
        let mut all = self.attribute_spans();
        let (_, value) = all.find(|(other, _)| local_name(other).eq_ignore_ascii_case(name))?;
        Some((&self.tag[..value.start], &self.tag[value]))
    }

    /// Each attribute's name as it is written, and the bytes of its value in the tag.
    fn attribute_spans(&self) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let tag = self.tag;
        // quick-xml gives slices of the tag. An attribute without a value has an empty one from elsewhere.
        let span = move |part: &[u8]| {
            let start =
                if part.is_empty() { 0 } else { part.as_ptr().addr() - tag.as_ptr().addr() };
            start..start + part.len()
        };
        let mut all = Attributes::html(tag, self.name_end);
        all.with_checks(false);
        all.flatten().map(move |attribute| (&tag[span(attribute.key.0)], span(&attribute.value)))
    }
}

/// The nodes of a document.
pub(crate) struct Nodes<'a> {
    document: &'a str,
    syntax: Syntax,
    reader: Reader<&'a [u8]>,
    /// Where in the document the reader started.
    base: usize,
    /// The bytes of a script that the reader has been taken past.
    script: Option<Range<usize>>,
    /// The document type declaration, once it has been read.
    pub(crate) doctype: Option<Doctype<'a>>,
}

impl<'a> Nodes<'a> {
    pub(crate) fn new(document: &'a str, syntax: Syntax) -> Self {
        let base = document.len() - document.trim_start_matches('\u{feff}').len();
        Self::from(document, syntax, base)
    }

    fn from(document: &'a str, syntax: Syntax, base: usize) -> Self {
        let mut reader = Reader::from_str(&document[base..]);
        let config = reader.config_mut();
        config.check_end_names = syntax == Syntax::Xml;
        config.allow_unmatched_ends = syntax == Syntax::Html;
        config.allow_dangling_amp = syntax == Syntax::Html;
        Self { document, syntax, reader, base, script: None, doctype: None }
    }

    /// How many bytes have been read.
    pub(crate) fn position(&self) -> usize {
        self.base + self.reader.buffer_position() as usize
    }

    /// The next node, with its bytes in the document. Comments and declarations are passed over.
    pub(crate) fn read(&mut self) -> Result<Option<(Node<'a>, Range<usize>)>, quick_xml::Error> {
        if let Some(span) = self.script.take() {
            return Ok(Some((Node::Text(&self.document[span.clone()]), span)));
        }
        loop {
            let start = self.position();
            if self.pass_doctype(start) {
                continue;
            }
            let event = self.reader.read_event()?;
            let mut span = start..self.position();
            let node = match event {
                Event::Start(tag) => self.open(&tag, start, false),
                Event::Empty(tag) => self.open(&tag, start, true),
                Event::End(tag) => {
                    Node::Close(name_of(&self.document[start + "</".len()..][..tag.len()]))
                }
                Event::Text(text) => {
                    span.end = start + text.len();
                    Node::Text(&self.document[span.clone()])
                }
                Event::CData(text) => {
                    span.start += "<![CDATA[".len();
                    span.end = span.start + text.len();
                    Node::Text(&self.document[span.clone()])
                }
                Event::GeneralRef(entity) => {
                    let meaning = match entity.resolve_char_ref()? {
                        Some(character) => Some(character.to_string().into()),
                        None => resolve_html5_entity(&entity.decode()?).map(Cow::Borrowed),
                    };
                    Node::Entity(&self.document[span.clone()], meaning)
                }
                Event::Eof => return Ok(None),
                _ => continue,
            };
            return Ok(Some((node, span)));
        }
    }

    /// Reads the document type declaration if it starts at this byte, and returns whether it did.
    fn pass_doctype(&mut self, start: usize) -> bool {
        if self.syntax != Syntax::Xml || self.doctype.is_some() {
            return false;
        }
        let Some(doctype) = self.document.get(start..).and_then(Doctype::read) else {
            return false;
        };
        *self = Self::from(self.document, self.syntax, start + doctype.length);
        self.doctype = Some(doctype);
        true
    }

    fn open(&mut self, tag: &BytesStart, start: usize, is_empty: bool) -> Node<'a> {
        let name_end = "<".len() + tag.name().0.len();
        let tag = &self.document[start..][.."<".len() + tag.len()];
        let name = name_of(&tag["<".len()..name_end]);
        // A `<` in a script starts no tag.
        if self.syntax == Syntax::Html && !is_empty && matches!(&*name, "script" | "style") {
            let rest = &self.document[self.position()..];
            let is_end = |&at: &usize| {
                rest.get(at + 2..at + 2 + name.len())
                    .is_some_and(|it| it.eq_ignore_ascii_case(&name))
            };
            if let Some(end) = rest.match_indices("</").map(|(at, _)| at).find(is_end) {
                let script = self.position()..self.position() + end;
                *self = Self {
                    script: Some(script.clone()),
                    ..Self::from(self.document, self.syntax, script.end)
                };
            }
        }
        Node::Open(Element { name, is_empty, tag, name_end })
    }
}

/// A name in lower case and without its namespace. Most are written so, and are not copied.
fn name_of(written: &str) -> Cow<'_, str> {
    let name = local_name(written);
    let is_lower_case = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower_case { name.into() } else { name.to_lowercase().into() }
}

fn local_name(written: &str) -> &str {
    written.bytes().position(|byte| byte == b':').map_or(written, |colon| &written[colon + 1..])
}

/// An attribute's value with its entities resolved, or as it is written if one is unknown.
fn unescaped(value: &str) -> Cow<'_, str> {
    unescape(value).unwrap_or(value.into())
}
