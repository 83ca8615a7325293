use std::collections::HashMap;
use std::iter;

use serde::{Deserialize, Serialize};

/// Gives each word, and each character n-gram of those words, a row of the input matrix.
///
/// fastText hashes n-grams into two million buckets. Over 35 symbols, far fewer than that occur, so
/// each gets a row of its own: there are no collisions, and a fraction of the memory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Vocabulary {
    pub(super) ngram_lengths: Vec<usize>,
    words: HashMap<String, u32>,
    ngrams: HashMap<String, u32>,
}

impl Vocabulary {
    /// Numbers the words in the given order, and their n-grams after them.
    pub(super) fn new(words: &[&str], ngram_lengths: &[usize]) -> Self {
        let mut ngrams = HashMap::new();
        for ngram in words.iter().flat_map(|word| ngrams_of(word, ngram_lengths)) {
            let row = (words.len() + ngrams.len()) as u32;
            ngrams.entry(ngram).or_insert(row);
        }
        let words = words.iter().map(|&word| word.to_owned()).zip(0..).collect();
        Self { ngram_lengths: ngram_lengths.to_vec(), words, ngrams }
    }

    pub(super) fn rows(&self) -> usize {
        self.words.len() + self.ngrams.len()
    }

    /// Each word with its row, in no order.
    pub(super) fn words(&self) -> impl Iterator<Item = (&str, u32)> {
        self.words.iter().map(|(word, &row)| (&**word, row))
    }

    /// Each n-gram with its row, in no order.
    pub(super) fn ngrams(&self) -> impl Iterator<Item = (&str, u32)> {
        self.ngrams.iter().map(|(ngram, &row)| (&**ngram, row))
    }

    pub(super) fn index(&self, word: &str) -> Option<u32> {
        self.words.get(word).copied()
    }

    /// The rows whose mean is a word's vector: its own, if it has one, and its known n-grams'.
    pub(super) fn rows_of(&self, word: &str) -> Vec<u32> {
        let ngrams = ngrams_of(word, &self.ngram_lengths);
        let known = ngrams.iter().filter_map(|ngram| self.ngrams.get(ngram).copied());
        self.index(word).into_iter().chain(known).collect()
    }
}

pub(super) fn ngrams_of(word: &str, lengths: &[usize]) -> Vec<String> {
    let wrapped: Vec<char> = iter::once('<').chain(word.chars()).chain(['>']).collect();
    lengths.iter().flat_map(|&length| wrapped.windows(length)).map(String::from_iter).collect()
}
