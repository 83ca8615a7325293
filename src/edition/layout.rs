//! The formats of editions, and how a file's format is detected.

use super::error::EditionError;
use crate::text::{is_tesserae, packed_format};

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
            of_markup(&opening.to_lowercase())
        } else {
            Ok(Self::Text)
        }
    }
}

/// The layout of a text that starts with `<`, given in lower case. It may still be plain text, since an
/// editor's supplement starts so too.
fn of_markup(opening: &str) -> Result<Layout, EditionError> {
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
