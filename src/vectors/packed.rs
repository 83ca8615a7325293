use std::cmp::Reverse;
use std::sync::OnceLock;

use foldhash::HashMap;
use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::vocabulary::each_ngram;
use super::{Vectors, WordMap};

/// [`Vectors`] at a byte for each value, for a model to carry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedVectors {
    width: usize,
    ngram_lengths: Vec<usize>,
    /// The row of each word's finished vector.
    words: WordMap,
    ngrams: WordMap,
    /// Signed bytes, each to be multiplied by its row's scale.
    #[serde(with = "serde_bytes")]
    values: Vec<u8>,
    scales: Vec<f32>,
    /// `ngrams` in a form that is several times faster to search, as a new word does some 25 times.
    #[serde(skip)]
    ngram_rows: OnceLock<HashMap<Vec<u8>, u64>>,
}

impl Vectors {
    /// Keeps at most `limit` of the most frequent words, and as many of the n-grams that most words
    /// share. Each value becomes a whole number within ±`levels`; fewer levels compress better.
    pub fn packed(&self, limit: usize, levels: i8) -> PackedVectors {
        let mut words = Vec::from_iter(self.vocabulary.words());
        words.sort_unstable_by_key(|&(_, row)| row);
        let mut uses = vec![0_u32; self.vocabulary.rows()];
        for row in words.iter().flat_map(|(word, _)| self.vocabulary.rows_of(word)) {
            uses[row as usize] += 1;
        }
        let mut ngrams = Vec::from_iter(self.vocabulary.ngrams());
        ngrams.sort_unstable_by_key(|&(_, row)| (Reverse(uses[row as usize]), row));

        let mut values = Vec::new();
        let mut scales = Vec::new();
        let mut pack = |vector: &[f32]| {
            let scale = vector.iter().fold(f32::MIN_POSITIVE, |most, x| x.abs().max(most))
                / f32::from(levels);
            values.extend(vector.iter().map(|x| ((x / scale).round() as i8).cast_unsigned()));
            scales.push(scale);
            scales.len() as u64 - 1
        };
        PackedVectors {
            width: self.width(),
            ngram_lengths: self.vocabulary.ngram_lengths.clone(),
            words: words
                .iter()
                .take(limit)
                .map(|&(word, _)| (word, pack(&self.vector(word))))
                .collect(),
            ngrams: ngrams
                .iter()
                .take(limit)
                .map(|&(ngram, row)| (ngram, pack(self.input.row(row))))
                .collect(),
            values,
            scales,
            ngram_rows: OnceLock::new(),
        }
    }
}

impl PackedVectors {
    /// The length of each vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The vector of a word that was kept, or else the mean of those of its n-grams.
    pub fn vector(&self, word: &str) -> Vec<f32> {
        let mut rows = Vec::with_capacity(self.ngram_lengths.len() * word.len());
        rows.extend(self.words.get(word));
        if rows.is_empty() {
            let known = self.ngram_rows.get_or_init(|| self.ngrams.entries().into_iter().collect());
            each_ngram(word, &self.ngram_lengths, |ngram| rows.extend(known.get(ngram.as_bytes())));
        }
        mean(&rows, &self.values, &self.scales, self.width)
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn mean(rows: &[u64], values: &[u8], scales: &[f32], width: usize) -> Vec<f32> {
    let mut vector = vec![0.0; width];
    for row in rows.iter().map(|&row| row as usize) {
        let scale = scales[row] / rows.len() as f32;
        for (sum, value) in vector.iter_mut().zip(&values[row * width..]) {
            *sum += scale * f32::from(value.cast_signed());
        }
    }
    vector
}
