use unicode_normalization::UnicodeNormalization;

use crate::corpus::{Document, is_space_separator};

/// A range of bytes in a document's concatenated tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

/// A word's place in the text. The words of a multiword token all have that token's span.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) span: Span,
    pub(super) in_multiword: bool,
}

/// A document as one run of characters, which is what two tokenisations of a text have in common.
#[derive(Debug)]
pub(super) struct Surface<'a> {
    pub(super) document: &'a Document,
    /// The tokens without spaces, in NFD: the normal form that survives concatenation.
    pub(super) characters: String,
    pub(super) words: Vec<Place>,
}

impl<'a> Surface<'a> {
    pub(super) fn of(document: &'a Document) -> Self {
        let mut characters = String::new();
        let mut words = Vec::with_capacity(document.words().len());
        for token in document.all_tokens() {
            let start = characters.len() as u32;
            if token.form.bytes().all(|byte| byte.is_ascii_graphic()) {
                characters.push_str(token.form);
            } else {
                characters.extend(without_spaces(token.form).nfd());
            }
            let span = Span { start, end: characters.len() as u32 };
            words.extend(token.words.map(|_| Place { span, in_multiword: token.is_multiword }));
        }
        Self { document, characters, words }
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = Span> {
        self.words.chunk_by(|a, b| a.span == b.span).map(|token| token[0].span)
    }

    pub(super) fn sentences(&self) -> impl Iterator<Item = Span> {
        self.document.sentences().map(|words| Span {
            start: self.words[words.start].span.start,
            end: self.words[words.end - 1].span.end,
        })
    }

    /// Whether two surfaces with equal characters are equal before normalisation too.
    pub(super) fn is_spelt_like(&self, other: &Self) -> bool {
        let spelling = |document: &'a Document| {
            document.all_tokens().flat_map(|token| without_spaces(token.form))
        };
        self.characters.is_ascii() || spelling(self.document).eq(spelling(other.document))
    }
}

fn without_spaces(form: &str) -> impl Iterator<Item = char> {
    form.chars().filter(|&c| !is_space_separator(c))
}
