//! The formats that raw text comes in.

use serde::{Deserialize, Serialize};

use super::xml::{Node, Nodes, Syntax};

/// TEI elements whose content is no Latin. Perseus writes Greek in ASCII inside `foreign`. Headings
/// and variant readings stay, since vectors learn from them too.
const EDITORIAL: [&str; 4] = ["teiheader", "note", "bibl", "foreign"];

/// TEI elements that end a word. Others, such as `hi`, may stand in the middle of one.
const BREAKING: [&str; 5] = ["p", "l", "head", "speaker", "item"];

/// The first bytes of formats whose text cannot be read as it is stored.
const SEALED: [(&[u8], &str); 7] = [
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
    /// None.
    Plain,
    /// Each line starts with a `<citation>`.
    Tesserae,
    /// TEI XML.
    Tei,
}

/// The running text of a file of a raw corpus.
pub fn plain_text(contents: &str, format: RawFormat) -> Result<String, quick_xml::Error> {
    match format {
        RawFormat::Plain => Ok(contents.to_owned()),
        RawFormat::Tesserae => {
            Ok(contents.lines().flat_map(|line| [uncited(line), "\n"]).collect())
        }
        RawFormat::Tei => tei_text(contents),
    }
}

/// The name of a file's format, if that is one whose text cannot be read as it is stored.
pub(crate) fn sealed_format(start: &[u8]) -> Option<&'static str> {
    SEALED.iter().find(|(mark, _)| start.starts_with(mark)).map(|&(_, format)| format)
}

/// The citation of a line of Tesserae, and its text.
pub(crate) fn split_citation(line: &str) -> Option<(&str, &str)> {
    let (citation, text) = line.split_once('>')?;
    Some((citation.trim_start().trim_start_matches('<'), text))
}

fn uncited(line: &str) -> &str {
    split_citation(line).map_or(line, |(_, text)| text)
}

fn tei_text(xml: &str) -> Result<String, quick_xml::Error> {
    let mut nodes = Nodes::new(xml, Syntax::Xml);
    let mut text = String::new();
    let mut open_editorial = 0_usize;
    while let Some((node, _)) = nodes.read()? {
        match node {
            Node::Open(element) if !element.is_empty && EDITORIAL.contains(&&*element.name) => {
                text.extend((open_editorial == 0).then_some(' '));
                open_editorial += 1;
            }
            Node::Close(name) if EDITORIAL.contains(&&*name) => open_editorial -= 1,
            _ if open_editorial > 0 => {}
            Node::Close(name) if BREAKING.contains(&&*name) => text.push(' '),
            Node::Text(piece) => text.push_str(piece),
            Node::Entity(_, meaning) => text.extend(meaning),
            _ => {}
        }
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(contents: &str, format: RawFormat) -> String {
        plain_text(contents, format).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn tei_loses_its_apparatus_and_keeps_words_whole() {
        let xml = "<TEI><teiHeader>Title &fund.NEH;</teiHeader><l><hi>ar</hi>ma<note>cf. Hom.</note></l>\
                   <l>c&aelig;lum &#233;t&unknown;</l></TEI>";
        assert_eq!(words(xml, RawFormat::Tei), "arma cælum ét");
    }

    #[test]
    fn tesserae_loses_its_citations() {
        let lines = "<verg. aen. 1.1> Arma virumque\n<verg. aen. 1.2>\tItaliam";
        assert_eq!(words(lines, RawFormat::Tesserae), "Arma virumque Italiam");
    }
}
