//! Tells what an input holds, and reads it a sentence at a time.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::TagError;
use super::sentence::Source;
use crate::corpus::{MAX_LINE_BYTES, Passages, has_conllu_extension};
use crate::edition::{EditionError, Layout, Reader};
use crate::storage::extension;
use crate::text::{TextError, sealed_format, split_citation};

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
pub(super) fn read(
    name: &str,
    input: impl Read,
    (format, reader): (InputFormat, Reader),
    last_id: u64,
    mut take: impl FnMut(Source) -> Result<(), TagError>,
) -> Result<(), TagError> {
    let in_edition = |cause| TagError::Edition { name: name.to_owned(), cause };
    let mut input = BufReader::new(
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
    );
    let mut start = Vec::new();
    let layout = match format {
        InputFormat::Auto if has_conllu_extension(name) => None,
        InputFormat::Auto => layout(name, &mut input, &mut start).map_err(in_edition)?,
        InputFormat::Conllu => None,
        InputFormat::Edition(layout) => Some(layout),
    };
    let input = Cursor::new(start).chain(input);
    let Some(layout) = layout else {
        return Passages::new(name, input).try_for_each(|passage| take(Source::Conllu(passage?)));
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

/// None for CoNLL-U. What it has to read goes into `start`.
fn layout(
    name: &str,
    mut input: impl BufRead,
    start: &mut Vec<u8>,
) -> Result<Option<Layout>, EditionError> {
    if starts_as_conllu(&mut input, start).map_err(TextError::from)? {
        return Ok(None);
    }
    if let Some(format) = sealed_format(start) {
        return Err(EditionError::OtherFormat(format.to_owned()));
    }
    let opening = String::from_utf8_lossy(start).trim_start().to_owned();
    let is_citation = |(citation, _): (&str, _)| {
        citation.contains(char::is_numeric)
            && citation.contains([' ', '.'])
            && !citation.contains(['=', '"', '!', '?'])
    };
    if extension(name).is_some_and(|it| it == "tess" || it == "tesserae")
        || (opening.starts_with('<') && split_citation(&opening).is_some_and(is_citation))
    {
        return Ok(Some(Layout::Tesserae));
    }
    if !opening.starts_with('<') {
        return Ok(Some(Layout::Text));
    }
    input.take(SNIFFED_BYTES).read_to_end(start).map_err(TextError::from)?;
    markup(&String::from_utf8_lossy(start).to_lowercase()).map(Some)
}

/// The layout of a text that starts with `<`, as one with an editor's supplement may too.
fn markup(opening: &str) -> Result<Layout, EditionError> {
    let names = opening.split('<').skip(1).filter(|rest| rest.starts_with(char::is_alphabetic));
    let mut names = names
        .flat_map(|rest| rest.split(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).next());
    let root = names.next().map(|name| name.rsplit(':').next().unwrap_or(name));
    let has_markup = ["</", "<?xml", "<!doctype"].iter().any(|sign| opening.contains(sign));
    Ok(match root {
        Some("tei" | "tei.2" | "teicorpus") => Layout::Tei,
        Some("html") => Layout::Html,
        _ if opening.contains("<!doctype html") => Layout::Html,
        _ if !has_markup => Layout::Text,
        Some("head" | "body" | "title" | "meta" | "h1" | "h2" | "h3") => Layout::Html,
        other => {
            let root = other.unwrap_or_default();
            let format = format!(
                "markup that starts with <{root}> (for a part of TEI or HTML, say which with --from)"
            );
            return Err(EditionError::OtherFormat(format));
        }
    })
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
