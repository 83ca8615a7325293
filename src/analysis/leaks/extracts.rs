//! Extracts from a file every sequence of words that may be its text, such as each column of a table.
//! All are searched, since a missed leak is the costly mistake. If none looks like a text, the file is
//! refused.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::fields;
use crate::corpus::Document;
use crate::dataset::guard::{RUN_WORDS, Words};
use crate::edition::{EditionError, Layout, Reader};
use crate::storage::extension;
use crate::text::{is_tesserae, packed_format, without_citations};

/// Characters that programs write among words, and authors hardly ever.
const SYNTAX: [char; 10] = ['_', '|', '\\', '/', '=', '{', '@', '$', '^', '%'];

/// No annotation spends more words than this on one form. LASLA's lines have some 30.
const WORDS_PER_FORM: usize = 100;

/// A file that holds no text that can be searched.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Unreadable {
    #[error("it is {0}; unpack it, or save it as plain text")]
    Sealed(&'static str),
    #[error("it is binary, or in another encoding than UTF-8; unpack it, or save it as UTF-8")]
    NotText,
    #[error("it is XML or HTML with a fault ({0}); correct it, or save it as plain text")]
    Markup(#[from] quick_xml::Error),
    #[error(transparent)]
    Text(#[from] EditionError),
    #[error(
        "it is not running text, CoNLL-U, a table, word/TAG, JSON, XML or HTML; convert it to one of those, or leave it out"
    )]
    Unknown,
}

/// The sequences of words in a file.
pub(super) struct Extracts {
    pub(super) all: Vec<Words>,
    /// Whether some or all of its forms stand in a list, and not in running text.
    pub(super) has_list: bool,
}

/// The extracts of a file with these contents.
pub(super) fn of(path: &Path, bytes: &[u8]) -> Result<Extracts, Unreadable> {
    if let Some(format) = packed_format(bytes) {
        return Err(Unreadable::Sealed(format));
    }
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let contents = io::read_to_string(decoder).ok().filter(|text| !text.contains('\0'));
    let contents = contents.ok_or(Unreadable::NotText)?.replace("\r\n", "\n").replace('\r', "\n");

    let name = path.to_string_lossy();

    // Only forms matter here, so a treebank's faulty lines do not stop the search.
    let conllu = Document::salvage_from("", contents.as_bytes());
    let mut extracts = vec![Words::of_document(&conllu.document)];
    // A table may start its rows with numbers too, and have the forms in another column.
    let is_conllu = matches!(extension(&name).as_deref(), Some("conllu" | "conllup"))
        && conllu.faults.len() < conllu.document.sentences().count();
    if is_conllu {
        return Ok(Extracts { has_list: extracts[0].listed_count() > 0, all: extracts });
    }

    let mut streams = streams(&name, &contents)?;
    // Markup gives many streams twice, such as that of an attribute which only one element has.
    streams.sort_unstable();
    streams.dedup();
    let streams: Vec<_> = streams.iter().flat_map(|stream| fields::untagged(stream)).collect();
    let count_words = |text: &str, most: usize| {
        let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        words.take(most).count()
    };
    // A title or a header shows nothing of whether the body was understood.
    let least = RUN_WORDS.max(count_words(&contents, usize::MAX) / WORDS_PER_FORM);
    let mut bodies = streams.iter().filter(|stream| count_words(stream, least) == least).peekable();
    if bodies.peek().is_some() && !bodies.any(|stream| is_running_text(stream)) {
        return Err(Unreadable::Unknown);
    }
    for stream in streams {
        extracts.push(words(&stream)?);
        for text in fields::unglossed(&stream) {
            extracts.push(words(&text)?);
        }
    }
    Ok(Extracts { has_list: is_bare_list(&contents) || forms_are_listed(&extracts), all: extracts })
}

/// Whether a file has one word on each line, and nothing that ends a sentence.
fn is_bare_list(contents: &str) -> bool {
    let is_word = |line: &str| !line.is_empty() && line.trim().chars().all(char::is_alphabetic);
    contents.trim().lines().nth(1).is_some() && contents.trim().lines().all(is_word)
}

/// Whether an extract that may be the forms has a list. The forms are among the most varied fields.
fn forms_are_listed(extracts: &[Words]) -> bool {
    let variety = |words: &Words| words.distinct().len();
    let lists = extracts.iter().filter(|words| words.listed_count() > 0);
    let Some(of_lists) = lists.map(variety).max() else { return false };
    extracts.iter().all(|words| variety(words) <= 2 * of_lists)
}

/// The texts in a file: the whole, and each field that its format has.
fn streams(name: &str, contents: &str) -> Result<Vec<String>, Unreadable> {
    let start = contents.trim_start();
    let has_tags = start.starts_with('<') || contents.matches("</").nth(RUN_WORDS).is_some();
    Ok(if is_tesserae(name, contents) {
        vec![without_citations(contents)]
    } else if let Some(fields) =
        start.starts_with(['{', '[']).then(|| fields::json(start)).flatten()
    {
        fields
    } else if has_tags {
        fields::markup(contents)?
    } else {
        let mut streams = fields::columns(contents);
        streams.push(contents.to_owned());
        streams
    })
}

/// Whether a stream can be an author's words, and not words mixed with labels or with code.
fn is_running_text(stream: &str) -> bool {
    /// In the Latin Library, no file has such characters in over a tenth of its tokens.
    const SYNTAX_SHARE: f64 = 0.15;
    /// The 15 commonest words are a fifth of Latin prose. With a tag after each word, they are half.
    const COMMONEST: (usize, f64) = (15, 0.38);
    /// In fewer words than this, the commonest are a large share by chance.
    const SAMPLE: usize = 400;
    /// Encoded data has no spaces.
    const LONGEST_MEAN_TOKEN: usize = 30;

    let mut counts = HashMap::<_, usize>::new();
    let mut with_syntax = 0;
    for token in stream.split_whitespace().filter(|token| token.contains(char::is_alphabetic)) {
        let is_quoted = token.ends_with(['"', '\'', ',']) && token.matches(['"', '\'']).count() > 1;
        with_syntax += usize::from(token.contains(SYNTAX) || is_quoted);
        *counts.entry(token).or_default() += 1;
    }
    let bytes: usize = counts.iter().map(|(token, count)| token.len() * count).sum();
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_unstable();
    let tokens: usize = counts.iter().sum();
    let commonest: usize = counts.iter().rev().take(COMMONEST.0).sum();
    tokens > 0
        && with_syntax as f64 <= SYNTAX_SHARE * tokens as f64
        && (tokens < SAMPLE || commonest as f64 <= COMMONEST.1 * tokens as f64)
        && bytes <= LONGEST_MEAN_TOKEN * tokens
}

/// Cuts running text into words and sentences with the reader that `tag` uses.
fn words(stream: &str) -> Result<Words, EditionError> {
    // Transcriptions of early prints write the hyphen at a line's end as `=`.
    let mut text = stream.replace("=\n", "-\n");
    // Editors' signs and the numbers of notes may stand inside a word, and must not divide it.
    let mut follows_letter = false;
    text.retain(|character| {
        let is_dropped = matches!(character, '(' | ')' | '{' | '}' | '†' | '*')
            || (follows_letter && character.is_numeric());
        follows_letter = character.is_alphabetic() || (is_dropped && follows_letter);
        !is_dropped
    });
    let mut words = Words::default();
    let reader = Reader { is_verbatim: true, ..Reader::new(Layout::Text) };
    reader.read(text.as_bytes(), |sentence| {
        words.push_sentence(sentence.tokens.iter().map(|token| &token.form));
        Ok::<_, EditionError>(())
    })?;
    Ok(words)
}
