//! The document type declaration of XML, for the entities that it defines.

use foldhash::HashMap;

const START: &str = "<!DOCTYPE";

/// What a `<!DOCTYPE …>` declares. Nothing outside the file is ever loaded.
#[derive(Debug, Default)]
pub(crate) struct Doctype<'a> {
    /// The text of each entity that the file itself defines. It may hold markup and further entities.
    pub(crate) entities: HashMap<&'a str, &'a str>,
    /// Whether it names another file, which may define further entities.
    pub(crate) has_external_parts: bool,
    /// Its length in bytes.
    pub(crate) length: usize,
}

impl<'a> Doctype<'a> {
    /// The declaration that a text starts with, if it starts with a complete one. quick-xml finds its
    /// end by counting angle brackets, which fails if a comment or an entity's text has one.
    pub(crate) fn read(text: &'a str) -> Option<Self> {
        let mut rest = text.strip_prefix(START)?;
        let mut doctype = Self::default();
        let mut is_in_subset = false;
        loop {
            if let Some(comment) = rest.strip_prefix("<!--") {
                rest = comment.split_once("-->")?.1;
            } else if let Some(instruction) = rest.strip_prefix("<?") {
                rest = instruction.split_once("?>")?.1;
            } else if let Some((_, after)) = quoted(rest) {
                rest = after;
            } else if let Some(declaration) = rest.strip_prefix("<!ENTITY") {
                rest = doctype.declare(declaration)?;
            } else {
                doctype.has_external_parts |=
                    rest.starts_with("SYSTEM") || rest.starts_with("PUBLIC");
                let mut characters = rest.chars();
                let first = characters.next()?;
                rest = characters.as_str();
                match first {
                    '[' | ']' => is_in_subset = first == '[',
                    '>' if !is_in_subset => break,
                    _ => {}
                }
            }
        }
        doctype.length = text.len() - rest.len();
        Some(doctype)
    }

    /// Takes the name and the text of an entity from the start of its declaration, and returns the rest.
    fn declare(&mut self, declaration: &'a str) -> Option<&'a str> {
        let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
        // A parameter entity has `%` before its name, and an external one a keyword after it.
        let Some((text, rest)) = quoted(rest.trim_start()) else { return Some(rest) };
        // In XML the first declaration of a name wins.
        self.entities.entry(name).or_insert(text);
        Some(rest)
    }
}

/// The content of the quotation that a text starts with, and what follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let mark = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    text[1..].split_once(mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_comments_and_entities_do_not_end_the_declaration() {
        let text = "<!DOCTYPE TEI [<!-- it's > ] --><!ENTITY a 'x > ]y'><!ENTITY % p 'q'>\
                    <!ENTITY a 'later'>]><TEI/>";
        let doctype = Doctype::read(text).unwrap();
        assert_eq!(&text[doctype.length..], "<TEI/>");
        assert_eq!(Vec::from_iter(doctype.entities), [("a", "x > ]y")]);
        assert!(!doctype.has_external_parts);
        assert!(Doctype::read("<!DOCTYPE TEI SYSTEM 'tei.dtd'>").unwrap().has_external_parts);
    }
}
