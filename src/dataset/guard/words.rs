use std::hash::Hasher;
use std::iter;
use std::ops::Range;

use fnv::{FnvHashSet, FnvHasher};

use crate::corpus::{Document, Sentence};
use crate::text::push_skeleton;

/// The width of the hashes that model files store. With a million words learnt and as many scored,
/// one block in 200 searches is matched by chance.
pub(super) const HASH_BITS: u32 = 48;

/// The distinct words of a text or a list, by their hashes.
pub type WordSet = FnvHashSet<u64>;

/// A text as the guard compares it: its words in a normalised spelling (their skeletons), concatenated.
/// Tokens without letters, such as numbers and punctuation, are left out.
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
        sentences.into_iter().for_each(|sentence| words.push_sentence(sentence));
        words
    }

    /// Adds a sentence of tokens.
    pub fn push_sentence(&mut self, tokens: impl IntoIterator<Item: AsRef<str>>) {
        tokens.into_iter().for_each(|token| self.push(token.as_ref()));
        self.sentence_ends.push(self.ends.len());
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

    /// The byte range of some words in `letters`.
    pub(super) fn span(&self, words: Range<usize>) -> Range<usize> {
        let offset = |count: usize| count.checked_sub(1).map_or(0, |last| self.ends[last]);
        offset(words.start)..offset(words.end)
    }

    /// The letters of some words.
    pub(super) fn letters(&self, words: Range<usize>) -> &[u8] {
        &self.letters.as_bytes()[self.span(words)]
    }

    /// The hash of one word.
    pub(super) fn hash(&self, word: usize) -> u64 {
        short_hash(self.letters(word..word + 1))
    }

    /// For each word, whether a list has it.
    pub fn found_in(&self, list: &WordSet) -> Vec<bool> {
        (0..self.count()).map(|word| list.contains(&self.hash(word))).collect()
    }

    /// The sentences that have no marked word.
    pub fn without(&self, marks: &[bool]) -> Self {
        let mut rest = Self::default();
        for sentence in self.sentences().filter(|words| !marks[words.clone()].contains(&true)) {
            for word in sentence {
                rest.letters.push_str(&self.letters[self.span(word..word + 1)]);
                rest.ends.push(rest.letters.len());
                rest.tokens.push(self.tokens[word]);
            }
            rest.sentence_ends.push(rest.ends.len());
        }
        Self { token_count: self.token_count, ..rest }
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

/// A hash of [`HASH_BITS`] bits.
pub(super) fn short_hash(letters: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(letters);
    let hash = hasher.finish();
    // XOR-folding, which FNV's authors recommend for shortening a hash.
    (hash ^ (hash >> HASH_BITS)) & ((1 << HASH_BITS) - 1)
}
