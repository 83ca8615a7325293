//! Takes the markup out of a raw corpus. Stored vectors depend on its exact output, which is why it
//! does not share the classes of TEI elements that `tag` and `leaks` use.

use crate::text::{Node, Nodes, RawFormat, Syntax, without_citations};

/// TEI elements whose content is not Latin. Perseus writes Greek in ASCII inside `foreign`. Headings
/// and variant readings stay, since vectors learn from them too.
const EDITORIAL: [&str; 4] = ["teiheader", "note", "bibl", "foreign"];

/// TEI elements that end a word. Others, such as `hi`, may stand in the middle of one.
const BREAKING: [&str; 5] = ["p", "l", "head", "speaker", "item"];

/// The running text of a file of a raw corpus.
pub(super) fn plain_text(contents: &str, format: RawFormat) -> Result<String, quick_xml::Error> {
    match format {
        RawFormat::Plain => Ok(contents.to_owned()),
        RawFormat::Tesserae => Ok(without_citations(contents)),
        RawFormat::Tei => tei_text(contents),
    }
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
