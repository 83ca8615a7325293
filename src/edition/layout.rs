//! The formats of editions, and how a file's format is detected.

use super::error::EditionError;
use crate::storage::extension;
use crate::text::{Doctype, is_tesserae, packed_format};

/// How a file holds its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Running text. A blank line ends a paragraph.
    Text,
    /// One sentence a line.
    Lines,
    /// Each line starts with a `<citation>`.
    Tesserae,
    /// TEI XML, of which EpiDoc is a kind.
    Tei,
    /// A web page.
    Html,
    /// ALTO XML, from OCR or handwriting recognition.
    Alto,
    /// PAGE XML, from OCR or handwriting recognition.
    Page,
}

impl Layout {
    /// The layout of a file with this name and these first bytes.
    pub(crate) fn detect(name: &str, start: &[u8]) -> Result<Self, EditionError> {
        if let Some(format) = packed_format(start) {
            return Err(EditionError::OtherFormat(format.to_owned()));
        }
        let opening = String::from_utf8_lossy(start);
        if is_tesserae(name, &opening) {
            Ok(Self::Tesserae)
        } else if opening.trim_start().starts_with('<') {
            of_markup(name, &opening)
        } else {
            Ok(Self::Text)
        }
    }
}

/// The layout of a text that starts with `<`. It may still be plain text, since an editor's supplement
/// starts so too.
fn of_markup(name: &str, opening: &str) -> Result<Layout, EditionError> {
    let body = without_prolog(opening).to_lowercase();
    let opening = opening.to_lowercase();
    let mut tags = body.split('<').skip(1).filter(|rest| rest.starts_with(char::is_alphabetic));
    let root_tag = tags.next().unwrap_or_default();
    let root = root_tag.split(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).next();
    let root = root.and_then(|name| name.rsplit(':').next()).unwrap_or_default();
    let has_markup = ["</", "<?xml", "<!doctype"].iter().any(|sign| opening.contains(sign));
    let is_named_html = matches!(extension(name).as_deref(), Some("htm" | "html" | "xhtml"));
    Ok(match root {
        "tei" | "tei.2" | "teicorpus" | "teicorpus.2" => Layout::Tei,
        "alto" => Layout::Alto,
        "pcgts" => Layout::Page,
        "html" => Layout::Html,
        // A part of a document may have any root.
        _ if root_tag.contains("tei-c.org/ns") || opening.contains("<!doctype tei") => Layout::Tei,
        _ if is_named_html || opening.contains("<!doctype html") => Layout::Html,
        _ if !has_markup => Layout::Text,
        "head" | "body" | "title" | "meta" | "h1" | "h2" | "h3" => Layout::Html,
        _ => {
            let format = format!(
                "markup that starts with <{root}> (for a part of TEI or HTML, say which with --from)"
            );
            return Err(EditionError::OtherFormat(format));
        }
    })
}

/// A document from its root on. The comments and declarations before the root may name other elements.
fn without_prolog(mut document: &str) -> &str {
    loop {
        document = document.trim_start();
        let after = |start, end| Some(document.strip_prefix(start)?.split_once(end)?.1);
        let after_doctype = || Some(&document[Doctype::read(document)?.length..]);
        match after("<!--", "-->").or_else(|| after("<?", "?>")).or_else(after_doctype) {
            Some(rest) => document = rest,
            None => return document,
        }
    }
}
