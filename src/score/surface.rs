//! A document as characters and spans, on which alignment works.

use unicode_normalization::UnicodeNormalization;

use crate::corpus::{Document, is_space_separator};

/// The most words that a run of overlapping multiword tokens may hold. Aligning one is quadratic.
pub const MAX_MULTIWORD_SPAN: usize = 1000;

/// A range of bytes in a document's concatenated tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) start: u32,
    pub(super) end: u32,
}

/// A word's place in the text. The words of a multiword token all have that token's span.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub(super) span: Span,
    pub(super) in_multiword: bool,
}

/// A document as one run of characters, which is what two tokenisations of a text have in common.
#[derive(Debug)]
pub(super) struct Surface<'a> {
    pub(super) document: &'a Document,
    /// The tokens without spaces, in NFD: the normal form that survives concatenation.
    pub(super) characters: String,
    /// The characters outside ASCII as they were written, which tell normal forms apart.
    pub(super) beyond_ascii: String,
    pub(super) words: Vec<Extent>,
}

impl<'a> Surface<'a> {
    pub(super) fn of(document: &'a Document) -> Self {
        let mut characters = String::new();
        let mut beyond_ascii = String::new();
        let mut words = Vec::with_capacity(document.words().len());
        for token in document.all_tokens() {
            let start = characters.len() as u32;
            if token.form.bytes().all(|byte| byte.is_ascii_graphic()) {
                characters.push_str(token.form);
            } else {
                let kept = token.form.chars().filter(|&c| !is_space_separator(c));
                beyond_ascii.extend(kept.clone().filter(|c| !c.is_ascii()));
                characters.extend(kept.nfd());
            }
            let span = Span { start, end: characters.len() as u32 };
            token.words.for_each(|_| words.push(Extent { span, in_multiword: token.is_multiword }));
        }
        Self { document, characters, beyond_ascii, words }
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = Span> {
        self.words.chunk_by(|a, b| a.span == b.span).map(|token| token[0].span)
    }

    /// For each sentence of another tokenisation, how many of these words start before its end. A
    /// word that crosses the end of a sentence thus counts in the one where it starts.
    pub(super) fn words_by_sentence_end(&self, other: &Surface) -> Vec<usize> {
        let words_before = |end| self.words.partition_point(|word| word.span.start < end);
        other.sentences().map(|sentence| words_before(sentence.end)).collect()
    }

    pub(super) fn sentences(&self) -> impl Iterator<Item = Span> {
        self.document.sentences().map(|words| Span {
            start: self.words[words.start].span.start,
            end: self.words[words.end - 1].span.end,
        })
    }
}
