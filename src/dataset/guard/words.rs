use std::iter;
use std::ops::Range;

use crate::corpus::{Document, Sentence};
use crate::text::push_skeleton;

/// A text as the guard reads it: the skeletons of its words, with nothing between them. Tokens
/// without letters, such as numbers and punctuation, are no words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words {
    letters: String,
    /// Where each word ends in `letters`.
    ends: Vec<usize>,
    /// The index of each word's token.
    tokens: Vec<usize>,
    token_count: usize,
    /// How many words there are up to the end of each sentence.
    sentence_ends: Vec<usize>,
}

impl Words {
    /// Reads sentences of tokens.
    pub fn of<S: AsRef<str>>(sentences: impl IntoIterator<Item: IntoIterator<Item = S>>) -> Self {
        let mut words = Self::default();
        for sentence in sentences {
            sentence.into_iter().for_each(|token| words.push(token.as_ref()));
            words.sentence_ends.push(words.ends.len());
        }
        words
    }

    /// Reads the forms of labelled sentences.
    pub fn of_sentences<'a>(sentences: impl IntoIterator<Item = &'a Sentence>) -> Self {
        Self::of(sentences.into_iter().map(|sentence| sentence.iter().map(|word| &word.form)))
    }

    /// Reads a document's running text, in which a multiword token is one word.
    pub fn of_document(document: &Document) -> Self {
        Self::of(document.sentences().map(|words| document.tokens(words).map(|token| token.form)))
    }

    fn push(&mut self, token: &str) {
        for word in token.split_whitespace() {
            let start = self.letters.len();
            push_skeleton(word, &mut self.letters);
            if self.letters.len() > start {
                self.ends.push(self.letters.len());
                self.tokens.push(self.token_count);
            }
        }
        self.token_count += 1;
    }

    /// How many words there are.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The word indices of each sentence.
    pub(super) fn sentences(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.sentence_ends.iter().copied();
        iter::once(0).chain(ends.clone()).zip(ends).map(|(start, end)| start..end)
    }

    /// Where some words lie among all letters.
    pub(super) fn span(&self, words: Range<usize>) -> Range<usize> {
        let offset = |count: usize| count.checked_sub(1).map_or(0, |last| self.ends[last]);
        offset(words.start)..offset(words.end)
    }

    /// The letters of some words.
    pub(super) fn letters(&self, words: Range<usize>) -> &[u8] {
        &self.letters.as_bytes()[self.span(words)]
    }

    /// Turns a mark on each word into one on each token. A token without letters has the mark if the
    /// words on both its sides do.
    pub fn by_token(&self, marks: &[bool]) -> Vec<bool> {
        let mut marked = vec![false; self.token_count];
        for (index, &token) in self.tokens.iter().enumerate().filter(|&(index, _)| marks[index]) {
            let is_continued = marks.get(index + 1) == Some(&true);
            let last = if is_continued { self.tokens[index + 1] } else { token };
            marked[token..=last].fill(true);
        }
        marked
    }
}
