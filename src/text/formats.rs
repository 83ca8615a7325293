//! The file formats that raw text comes in.

use serde::{Deserialize, Serialize};

use crate::storage::extension;

/// The first bytes of formats that compress or encode their text, which we therefore cannot read.
const PACKED: [(&[u8], &str); 7] = [
    (b"%PDF", "PDF"),
    (b"{\\rtf", "RTF"),
    (b"PK\x03\x04", "a zip archive, as docx, odt, xlsx and epub files are too"),
    (b"\xd0\xcf\x11\xe0", "a Word or Excel file"),
    (b"BZh", "bzip2"),
    (b"\xfd7zXZ", "xz"),
    (b"PAR1", "Parquet"),
];

/// The markup of raw text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RawFormat {
    /// Plain text, without markup.
    Plain,
    /// Each line starts with a `<citation>`.
    Tesserae,
    /// TEI XML.
    Tei,
}

/// The name of a file's format, if its first bytes show it to be one of the [`PACKED`] ones.
pub(crate) fn packed_format(start: &[u8]) -> Option<&'static str> {
    PACKED.iter().find(|(mark, _)| start.starts_with(mark)).map(|&(_, format)| format)
}

/// Whether a file is in Tesserae's format, by its extension or else by a citation at its start.
pub(crate) fn is_tesserae(name: &str, opening: &str) -> bool {
    // A citation such as `verg. aen. 1.1` has a number and no attribute. So have the roots of TEI P4.
    let is_citation = |(citation, _): (&str, _)| {
        citation.contains(char::is_numeric)
            && citation.contains([' ', '.'])
            && !citation.contains(['=', '"', '!', '?'])
            && !["TEI.2", "teiCorpus.2"].contains(&citation.trim())
    };
    let first_line = opening.trim_start().lines().next().unwrap_or_default();
    extension(name).is_some_and(|it| it == "tess" || it == "tesserae")
        || (first_line.starts_with('<') && split_citation(first_line).is_some_and(is_citation))
}

/// The citation of a line of Tesserae, and its text.
pub(crate) fn split_citation(line: &str) -> Option<(&str, &str)> {
    let (citation, text) = line.split_once('>')?;
    Some((citation.trim_start().trim_start_matches('<'), text))
}

/// A file of Tesserae without the citation at the start of each line.
pub(crate) fn without_citations(contents: &str) -> String {
    let uncited = |line| split_citation(line).map_or(line, |(_, text)| text);
    contents.lines().flat_map(|line| [uncited(line), "\n"]).collect()
}
