//! The changes to a document: new elements, and attributes for the elements that it has.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use indexmap::IndexSet;
use quick_xml::events::attributes::Attributes;

/// Changes that are gathered in any order, and then written in one pass over the document.
#[derive(Default)]
pub(super) struct Edits {
    edits: Vec<Edit>,
    /// The distinct attributes of the new elements, which are far fewer than the elements.
    attributes: IndexSet<String>,
}

struct Edit {
    bytes: Range<usize>,
    change: Change,
}

enum Change {
    /// Puts an element around the bytes.
    Wrap { name: &'static str, attributes: usize, part: Option<char> },
    /// Puts this text in their place.
    Replace(String),
}

impl Edits {
    /// Puts an element around each of a token's parts. TEI's `part` says which are initial, medial
    /// and final. Each of the `attributes` has a space before it.
    pub(super) fn wrap(
        &mut self,
        parts: Vec<Range<usize>>,
        name: &'static str,
        attributes: String,
    ) {
        let (attributes, _) = self.attributes.insert_full(attributes);
        let count = parts.len();
        for (index, bytes) in parts.into_iter().enumerate() {
            let part = match index {
                _ if count == 1 => None,
                0 => Some('I'),
                _ if index + 1 == count => Some('F'),
                _ => Some('M'),
            };
            self.edits.push(Edit { bytes, change: Change::Wrap { name, attributes, part } });
        }
    }

    pub(super) fn replace(&mut self, bytes: Range<usize>, text: String) {
        self.edits.push(Edit { bytes, change: Change::Replace(text) });
    }

    /// Writes the changed document. New elements get the namespace's `prefix`.
    pub(super) fn apply(
        mut self,
        document: &str,
        prefix: &str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        // An element may lie in another, as a word of a note lies in the word that the note interrupts.
        self.edits.sort_by_key(|edit| (edit.bytes.start, Reverse(edit.bytes.end)));
        let document = document.as_bytes();
        let mut copied = 0;
        let mut open = Vec::<(usize, &str)>::new();
        let end =
            Edit { bytes: document.len()..document.len(), change: Change::Replace("".into()) };
        for Edit { bytes, change } in self.edits.into_iter().chain([end]) {
            while let Some((end, name)) = open.pop_if(|(end, _)| *end <= bytes.start) {
                out.write_all(&document[copied..end])?;
                write!(out, "</{prefix}{name}>")?;
                copied = end;
            }
            // Two readings of an apparatus may share letters. Elements cannot, so the first one stays.
            if open.last().is_some_and(|&(end, _)| end < bytes.end) {
                continue;
            }
            out.write_all(&document[copied..bytes.start])?;
            match change {
                Change::Wrap { name, attributes, part } => {
                    write!(out, "<{prefix}{name}{}", self.attributes[attributes])?;
                    part.map_or(Ok(()), |part| write!(out, " part=\"{part}\""))?;
                    out.write_all(b">")?;
                    open.push((bytes.end, name));
                    copied = bytes.start;
                }
                Change::Replace(text) => {
                    out.write_all(text.as_bytes())?;
                    copied = bytes.end;
                }
            }
        }
        Ok(())
    }
}

/// The bytes of an attribute's value in a start tag, without its quotation marks.
pub(super) fn attribute_value(tag: &str, name: &str) -> Option<Range<usize>> {
    let name_end = tag.find(char::is_whitespace)?;
    let mut attributes = Attributes::new(tag.strip_suffix('>')?, name_end).flatten();
    let attribute = attributes.find(|attribute| attribute.key.0 == name.as_bytes())?;
    // The value is a slice of the tag.
    let start = attribute.value.as_ptr().addr() - tag.as_ptr().addr();
    Some(start..start + attribute.value.len())
}
