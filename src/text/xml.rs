//! XML and HTML as a stream of nodes. The corpora, `leaks` and `tag` all read them here.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::resolve_html5_entity;
use quick_xml::events::{BytesStart, Event};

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
    Close(String),
    /// Characters as they stand in the file.
    Text(&'a str),
    /// A reference such as `&aelig;`, and what it stands for if that is known.
    Entity(&'a str, Option<Cow<'static, str>>),
}

#[derive(Debug)]
pub(crate) struct Element<'a> {
    /// In lower case, and without a namespace.
    pub(crate) name: String,
    /// Whether it closes itself, as `<lb/>` does.
    pub(crate) is_empty: bool,
    tag: BytesStart<'a>,
}

impl Element<'_> {
    /// The names, as the element's own, and the values.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = (String, String)> {
        let mut all = self.tag.html_attributes();
        all.with_checks(false);
        all.flatten().map(|attribute| {
            let raw = || String::from_utf8_lossy(&attribute.value);
            let value = attribute.unescape_value().unwrap_or_else(|_| raw()).into_owned();
            (name_of(attribute.key.local_name().as_ref()), value)
        })
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<String> {
        self.attributes().find(|(other, _)| other == name).map(|(_, value)| value)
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
        Self { document, syntax, reader, base, script: None }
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
            let event = self.reader.read_event()?;
            let mut span = start..self.position();
            let node = match event {
                Event::Start(tag) => self.open(tag, false),
                Event::Empty(tag) => self.open(tag, true),
                Event::End(tag) => Node::Close(name_of(tag.local_name().as_ref())),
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

    fn open(&mut self, tag: BytesStart<'a>, is_empty: bool) -> Node<'a> {
        let name = name_of(tag.local_name().as_ref());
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
        Node::Open(Element { name, is_empty, tag })
    }
}

fn name_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).to_lowercase()
}
