//! Tells what an input holds, and reads it a sentence at a time.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::TagError;
use super::sentence::Source;
use crate::corpus::{MAX_LINE_BYTES, Passages, has_conllu_extension};
use crate::edition::{Account, Amount, EditionError, Layout, Reader};
use crate::text::{TextError, is_tesserae};

/// Comments that only CoNLL-U starts with.
const HEADERS: [&str; 5] = ["sent_id", "text", "newdoc", "newpar", "global.columns"];

/// Enough of XML or HTML to get past its declarations.
const SNIFFED_BYTES: u64 = 1 << 16;

/// What an input holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InputFormat {
    /// Whatever the file's name or its first lines say, and else running text.
    #[default]
    Auto,
    /// CoNLL-U, or CoNLL-U Plus.
    Conllu,
    /// Text that is not cut into words yet.
    Edition(Layout),
}

/// Why reading stopped before an input's end.
enum Stop {
    Edition(EditionError),
    Other(TagError),
}

impl From<EditionError> for Stop {
    fn from(cause: EditionError) -> Self {
        Self::Edition(cause)
    }
}

/// Hands `take` each sentence of an input in UTF-8, or in UTF-16 with a byte-order mark. The layout of
/// `reader` is replaced by the input's. Sentences of an edition get the IDs that follow `last_id`.
/// Returns the account of the input's text.
pub(super) fn read(
    name: &str,
    input: impl Read,
    (format, reader): (InputFormat, Reader),
    last_id: u64,
    mut take: impl FnMut(Source) -> Result<(), TagError>,
) -> Result<Account, TagError> {
    let in_edition = |cause| TagError::Edition { name: name.to_owned(), cause };
    let mut input = BufReader::new(
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
    );
    let mut start = Vec::new();
    let layout = match format {
        InputFormat::Auto if has_conllu_extension(name) => None,
        InputFormat::Auto => detect_layout(name, &mut input, &mut start).map_err(in_edition)?,
        InputFormat::Conllu => None,
        InputFormat::Edition(layout) => Some(layout),
    };
    let input = Cursor::new(start).chain(input);
    let Some(layout) = layout else {
        let mut account = Account::default();
        for passage in Passages::new(name, input) {
            let passage = passage?;
            for word in passage.words() {
                account.read += Amount::of_token(&word.fields[passage.columns.form]);
            }
            take(Source::Conllu(passage))?;
        }
        return Ok(account);
    };
    let mut id = last_id;
    let outcome = Reader { layout, ..reader }.read(input, |sentence| {
        let starts_document = id == last_id;
        id += 1;
        take(Source::Edition { sentence, id, starts_document }).map_err(Stop::Other)
    });
    outcome.map_err(|stop| match stop {
        Stop::Edition(cause) => in_edition(cause),
        Stop::Other(error) => error,
    })
}

/// The layout of an edition, or none for CoNLL-U. The bytes that it has to read go into `start`.
fn detect_layout(
    name: &str,
    mut input: impl BufRead,
    start: &mut Vec<u8>,
) -> Result<Option<Layout>, EditionError> {
    if starts_as_conllu(&mut input, start).map_err(TextError::from)? {
        return Ok(None);
    }
    // Only markup needs more than its first line. Other input may come from someone who is typing.
    let opening = String::from_utf8_lossy(start);
    if opening.trim_start().starts_with('<') && !is_tesserae(name, &opening) {
        input.take(SNIFFED_BYTES).read_to_end(start).map_err(TextError::from)?;
    }
    Layout::detect(name, start).map(Some)
}

/// Reads into `start` as far as the first line that decides. Verse may start with a number and a
/// tab too, but has no further columns.
fn starts_as_conllu(input: impl BufRead, start: &mut Vec<u8>) -> io::Result<bool> {
    let mut input = input.take(MAX_LINE_BYTES);
    loop {
        let length = input.read_until(b'\n', start)?;
        let line = String::from_utf8_lossy(&start[start.len() - length..]);
        match line.strip_prefix('#').map(str::trim_start) {
            Some(comment)
                if HEADERS
                    .contains(&comment.split([' ', '=', '\r', '\n']).next().unwrap_or("")) =>
            {
                return Ok(true);
            }
            Some(_) => {}
            None if length > 0 && line.trim().is_empty() => {}
            None => {
                let fields = line.split('\t').filter(|field| !field.trim().is_empty());
                return Ok(
                    (line.starts_with("1\t") || line.starts_with("1-")) && fields.count() >= 4
                );
            }
        }
    }
}
