use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;
use serde::{Deserialize, Serialize};

/// TEI elements whose content is not the author's Latin. Perseus writes Greek in ASCII inside `foreign`.
const EDITORIAL: [&[u8]; 4] = [b"teiHeader", b"note", b"bibl", b"foreign"];

/// TEI elements that end a word. Others, such as `hi`, may stand in the middle of one.
const BREAKING: [&[u8]; 5] = [b"p", b"l", b"head", b"speaker", b"item"];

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

fn uncited(line: &str) -> &str {
    line.split_once('>').map_or(line, |(_citation, text)| text)
}

fn tei_text(xml: &str) -> Result<String, quick_xml::Error> {
    let mut reader = Reader::from_str(xml);
    let mut text = String::new();
    loop {
        match reader.read_event()? {
            Event::Start(tag) if EDITORIAL.contains(&tag.name().as_ref()) => {
                reader.read_to_end(tag.name())?;
                text.push(' ');
            }
            Event::End(tag) if BREAKING.contains(&tag.name().as_ref()) => text.push(' '),
            Event::Text(piece) => text.push_str(&piece.decode()?),
            Event::GeneralRef(entity) => match entity.resolve_char_ref()? {
                Some(c) => text.push(c),
                None => text.extend(resolve_predefined_entity(&entity.decode()?)),
            },
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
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
