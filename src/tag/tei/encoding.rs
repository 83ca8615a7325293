//! Writes a document in the encoding that it came in.

use std::borrow::Cow;
use std::io::{self, Write};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The text of a document's bytes, and what is needed to write it back.
pub(super) struct Decoded<'a> {
    /// Without a byte-order mark, as the reader has seen it.
    pub(super) text: Cow<'a, str>,
    byte_order_mark: &'a [u8],
    encoding: &'static Encoding,
}

impl<'a> Decoded<'a> {
    /// None if the text would not give these bytes again.
    pub(super) fn of(bytes: &'a [u8]) -> Option<Self> {
        let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (byte_order_mark, rest) = bytes.split_at(mark_length);
        let text = encoding.decode_without_bom_handling_and_without_replacement(rest)?;
        Some(Self { text, byte_order_mark, encoding })
    }

    /// Whether any character can be written as itself. A file that is all ASCII may declare another
    /// encoding than Unicode's, in which a parser would misread the bytes of `ë`.
    pub(super) fn takes_unicode(&self) -> bool {
        let declaration = self.text.strip_prefix("<?xml").and_then(|it| it.split("?>").next());
        let declared = declaration.and_then(|it| Some(it.split_once("encoding")?.1));
        declared.is_none_or(|name| name.to_ascii_lowercase().contains("utf"))
    }

    /// Has `write` give the changed text in UTF-8, and writes that in the document's own encoding.
    pub(super) fn write_back(
        &self,
        mut out: impl Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        out.write_all(self.byte_order_mark)?;
        let to_bytes = match self.encoding {
            encoding if encoding == UTF_16LE => u16::to_le_bytes,
            encoding if encoding == UTF_16BE => u16::to_be_bytes,
            _ => return write(&mut out),
        };
        let mut utf8 = Vec::new();
        write(&mut utf8)?;
        let text = String::from_utf8(utf8).expect("tags are put only between characters");
        text.encode_utf16().try_for_each(|unit| out.write_all(&to_bytes(unit)))
    }
}
