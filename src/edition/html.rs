//! The text of a web page.

use super::markup::{Dialect, is_among};
use super::scanner::Scanner;
use super::token::Gap;
use crate::text::{Element, Syntax};

/// Elements that hold no running text. `sup` holds the numbers of notes and verses.
const SKIPPED: &str = "aside button caption figcaption footer h1 h2 h3 h4 h5 h6 head header \
    iframe nav noscript script select style sup svg template textarea title";

const PARAGRAPHS: &str =
    "article blockquote body center dd div dl dt hr li main ol p pre section table td th tr ul";

/// A class with one of these in its name marks a heading, a note or a number.
const LABEL_CLASSES: [&str; 7] =
    ["footnote", "linenum", "line-num", "lineno", "pagehead", "versenum", "verse-num"];

pub(super) struct Html;

impl Dialect for Html {
    const SYNTAX: Syntax = Syntax::Html;

    fn open(&mut self, element: &Element, scanner: &mut Scanner) -> Result<bool, String> {
        let name = &*element.name;
        if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return Err("a < that starts no tag must be written &lt;".into());
        }
        self.close(name, scanner);
        let class = element.attribute("class").unwrap_or_default().to_lowercase();
        let is_label = matches!(name, "a" | "div" | "p" | "span")
            && LABEL_CLASSES.iter().any(|label| class.contains(label));
        let is_text = !is_label && !is_among(SKIPPED, name);
        match name {
            "br" => scanner.widen(Gap::Line),
            "sup" | "a" | "span" if !is_text => scanner.end_word(),
            _ if !is_text => scanner.end_paragraph(),
            _ => {}
        }
        Ok(is_text)
    }

    fn close(&mut self, name: &str, scanner: &mut Scanner) {
        if is_among(PARAGRAPHS, name) {
            scanner.end_paragraph();
        }
    }

    fn ends(skipped: &str, opened: &str) -> bool {
        matches!((skipped, opened), ("head", "body") | ("p", "p" | "div" | "table"))
    }
}
