use std::collections::HashMap;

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
        let mut add = |ngram: &str| {
            let row = (words.len() + ngrams.len()) as u32;
            ngrams.entry(ngram.to_owned()).or_insert(row);
        };
        words.iter().for_each(|word| each_ngram(word, ngram_lengths, &mut add));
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
        let mut rows = Vec::from_iter(self.index(word));
        each_ngram(word, &self.ngram_lengths, |ngram| rows.extend(self.ngrams.get(ngram)));
        rows
    }
}

/// Hands `take` the n-grams of `<word>`, one length after another.
pub(super) fn each_ngram(word: &str, lengths: &[usize], mut take: impl FnMut(&str)) {
    let wrapped = ["<", word, ">"].concat();
    let edges = || wrapped.char_indices().map(|(at, _)| at).chain([wrapped.len()]);
    for &length in lengths {
        edges().zip(edges().skip(length)).for_each(|(start, end)| take(&wrapped[start..end]));
    }
}
