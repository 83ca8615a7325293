//! Takes structured text apart into streams, each with the values of one field in their order. We do
//! not know which field holds the forms, and need not.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::{Deserializer, Value};

use crate::text::{Element, Node, Nodes, Syntax, TeiClass};

/// No table of words has more columns, and no schema more names. The rest share one stream.
const MAX_FIELDS: usize = 200;

/// Whether the text of a TEI or HTML element interrupts the author's, or repeats it. Headings and the
/// like do not count, since a test text may have them too.
fn is_apparatus(element: &str) -> bool {
    use TeiClass::{Apparatus, Bibliography, Deleted, Header, Note, Variant};
    matches!(
        TeiClass::of(element),
        Some(Apparatus | Bibliography | Deleted | Header | Note | Variant)
    ) || matches!(element, "fw" | "script" | "style" | "sup" | "rt")
}

/// Whether a TEI or HTML element may stand inside a word. Any other ends the word, unless it has
/// `break="no"`.
fn is_in_word(element: &str) -> bool {
    TeiClass::of(element) == Some(TeiClass::InWord)
        || matches!(element, "b" | "i" | "u" | "em" | "strong" | "font" | "small" | "wbr")
}

#[derive(Default)]
struct Streams(BTreeMap<String, String>);

impl Streams {
    fn push(&mut self, field: &str, value: &str) {
        if let Some(stream) = self.0.get_mut(field) {
            return stream.extend([value, " "]);
        }
        let field = if self.0.len() < MAX_FIELDS { field } else { "" };
        self.0.entry(field.to_owned()).or_default().extend([value, " "]);
    }

    fn end_sentence(&mut self) {
        self.0.values_mut().for_each(|stream| stream.push_str("\n\n"));
    }

    fn finish(self) -> Vec<String> {
        self.0.into_values().collect()
    }
}

/// The columns of a table; none if the text is no table.
pub(super) fn columns(text: &str) -> Vec<String> {
    let is_row = |line: &&str| !line.trim().is_empty() && !line.starts_with('#');
    let rows = || text.lines().filter(is_row);
    // Prose has commas and spaces too, but not as many on each line. Quoted cells may add some.
    let is_regular = |count_in: &dyn Fn(&str) -> usize| {
        let mut rows_by_count = BTreeMap::<_, usize>::new();
        rows().map(count_in).for_each(|count| *rows_by_count.entry(count).or_default() += 1);
        rows_by_count.remove(&0);
        2 * rows_by_count.into_values().max().unwrap_or(0) > rows().count()
    };
    let mut streams = Streams::default();
    for delimiter in [b'\t', b',', b';', b'|'] {
        if is_regular(&|row| row.bytes().filter(|&byte| byte == delimiter).count()) {
            let mut format = csv::ReaderBuilder::new();
            format.delimiter(delimiter).has_headers(false).flexible(true).comment(Some(b'#'));
            // In a file with tabs, a lone quotation mark is a token.
            format.quoting(delimiter != b'\t');
            for sentence in text.split("\n\n") {
                for record in format.from_reader(sentence.as_bytes()).records().flatten() {
                    for (column, cell) in record.iter().enumerate() {
                        streams.push(&format!("{delimiter} {column}"), cell.trim_matches('"'));
                    }
                }
                streams.end_sentence();
            }
        }
    }
    if streams.0.is_empty() && is_regular(&|row| row.split_whitespace().count() - 1) {
        for (column, cell) in rows().flat_map(|row| row.split_whitespace().enumerate()) {
            streams.push(&column.to_string(), cell);
        }
    }
    streams.finish()
}

/// For text such as `arma/NOUN uirumque/NOUN`, each position in its tokens; else the text itself.
pub(super) fn untagged(text: &str) -> Vec<Cow<'_, str>> {
    let tokens = || text.split_whitespace();
    let is_in_most = |&mark: &char| {
        // Running text has far more tokens than marks, which shows without splitting all of it.
        let has_enough_marks = tokens().nth(2 * text.matches(mark).count()).is_none();
        let marked = || tokens().filter(|token| token.trim_matches(mark).contains(mark)).count();
        has_enough_marks && 2 * marked() > tokens().count()
    };
    let Some(mark) = ['/', '_', '|', '\\'].into_iter().find(is_in_most) else {
        return vec![text.into()];
    };
    let mut streams = Streams::default();
    for line in text.lines() {
        for (position, part) in
            line.split_whitespace().flat_map(|token| token.split(mark).enumerate())
        {
            streams.push(&position.to_string(), part);
        }
        streams.end_sentence();
    }
    streams.finish().into_iter().map(Cow::Owned).collect()
}

/// For text in which a gloss follows most words, the ways to read it without the glosses. None for other text.
pub(super) fn unglossed(text: &str) -> Vec<String> {
    /// No more fields than this follow each other for one word: form, lemma, tag and features.
    const MAX_STRIDE: usize = 4;
    /// In a text with a gloss for each word, at least twice this share of the tokens show a sign of one.
    const GLOSSED: f64 = 0.12;
    let is_word = |token: &&str| token.contains(char::is_alphabetic);
    let tokens: Vec<_> = text.split_whitespace().filter(is_word).collect();
    let are_many = |count: usize| count as f64 > GLOSSED * tokens.len() as f64;
    let mut texts = Vec::new();

    // Editors' brackets within a word are no gloss, so one has no letter on either side.
    for (open, close) in [(" (", ')'), (" [", ']'), (" {", '}')] {
        if are_many(text.matches(open).count()) {
            let outside = |piece| match str::split_once(piece, close) {
                Some((_, rest)) if !rest.starts_with(char::is_alphabetic) => rest,
                _ => piece,
            };
            texts.push(Vec::from_iter(text.split(open).map(outside)).join(" "));
        }
    }

    // A lemma mostly starts as its form does.
    let start = |token: &str| token.get(..3).map(str::to_ascii_lowercase);
    let starts: Vec<_> = tokens.iter().map(|token| start(token)).collect();
    let is_echoed =
        |three: &&[Option<String>]| three[0].is_some() && three[1..].contains(&three[0]);
    if are_many(starts.windows(3).filter(is_echoed).count()) {
        for stride in 2..=MAX_STRIDE {
            let every = |first| Vec::from_iter(tokens.iter().skip(first).step_by(stride).copied());
            texts.extend((0..stride).map(|first| every(first).join(" ")));
        }
    }
    texts
}

/// The strings of JSON or JSON Lines by their keys; none if the text is neither.
pub(super) fn json(text: &str) -> Option<Vec<String>> {
    fn walk(value: &Value, key: &str, streams: &mut Streams) {
        /// An array with more items is a list of words, and not one word's fields.
        const MAX_TUPLE: usize = 12;
        match value {
            Value::String(text) => streams.push(key, text),
            Value::Array(items) => {
                for (position, item) in items.iter().enumerate() {
                    walk(item, key, streams);
                    if let Some(text) = item.as_str().filter(|_| items.len() <= MAX_TUPLE) {
                        streams.push(&format!("{key}[{position}]"), text);
                    }
                }
            }
            // Keys with digits are IDs or citations, and name no field.
            Value::Object(fields) => fields.iter().for_each(|(name, value)| {
                walk(value, if name.contains(char::is_numeric) { key } else { name }, streams)
            }),
            _ => {}
        }
    }
    let mut streams = Streams::default();
    for value in Deserializer::from_str(text).into_iter() {
        walk(&value.ok()?, "", &mut streams);
    }
    Some(streams.finish())
}

/// The streams of XML or HTML: one for each element and attribute, the text without its apparatus,
/// and all the text.
pub(super) fn markup(xml: &str) -> Result<Vec<String>, quick_xml::Error> {
    // HTML leaves elements open, and Tesserae's citations look like such elements.
    let mut nodes = Nodes::new(xml, Syntax::Html);
    let mut text = MarkedText::default();
    while let Some((node, _)) = nodes.read()? {
        match node {
            Node::Open(element) => {
                text.open(&element);
                if element.is_empty {
                    text.close(&element.name);
                }
            }
            Node::Close(name) => text.close(&name),
            Node::Text(piece) => text.push(piece),
            Node::Entity(_, meaning) => text.push(&meaning.unwrap_or_default()),
        }
    }
    Ok([text.fields.finish(), vec![text.main, text.all]].concat())
}

#[derive(Default)]
struct MarkedText {
    main: String,
    all: String,
    fields: Streams,
    /// The element that was opened last, unless it has been closed.
    element: String,
    open_apparatus: usize,
    /// Whether the last tag said that the word goes on.
    is_mid_word: bool,
}

impl MarkedText {
    fn open(&mut self, element: &Element) {
        self.element.clear();
        self.element.push_str(&element.name);
        for (name, value) in element.attributes() {
            self.is_mid_word |= name == "break" && value == "no";
            self.fields.push(&format!("@{name}"), &value);
            self.fields.push(&format!("{}@{name}", self.element), &value);
        }
        self.open_apparatus += usize::from(is_apparatus(&self.element));
        self.pass_tag(&element.name);
    }

    fn close(&mut self, element: &str) {
        self.pass_tag(element);
        let closed = usize::from(is_apparatus(element));
        self.open_apparatus = self.open_apparatus.saturating_sub(closed);
        self.element.clear();
    }

    fn pass_tag(&mut self, element: &str) {
        if self.is_mid_word {
            for text in [&mut self.main, &mut self.all] {
                text.truncate(text.trim_end().trim_end_matches('-').len());
            }
        } else if !is_in_word(element) {
            self.write(if matches!(element, "lb" | "br") { "\n" } else { " " });
        }
    }

    fn push(&mut self, text: &str) {
        let text = if self.is_mid_word { text.trim_start() } else { text };
        self.is_mid_word &= text.is_empty();
        self.fields.push(&self.element, text);
        self.write(text);
    }

    fn write(&mut self, text: &str) {
        self.all.push_str(text);
        if self.open_apparatus == 0 {
            self.main.push_str(text);
        }
    }
}
