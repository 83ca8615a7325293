//! Has the network choose among the lemmas that a user's lexicon allows for a word.
//!
//! The allowed lemmas become the word's candidates, so the network scores them as it does its own, and
//! gives the tag and the features that go with the winner. Tags that are not allowed are masked afterwards.

use super::analysis::{Analysis, CANDIDATES};
use super::decoding::{CELLS, Output};
use super::index::hash;
use super::lexicon::{Lexicon, TAGS};
use crate::corpus::{AllowedLemma, Upos};

impl Lexicon {
    /// The analysis of a folded form that may have only these lemmas. None if its usual one serves better.
    pub(super) fn analyse_allowed(&self, form: &str, allowed: &[AllowedLemma]) -> Option<Analysis> {
        // A user who gives `est` the lemma `esse` only cites the verb otherwise, and does not mean the
        // noun `esse`. The network's own candidates then give the better tag and features.
        let is_known_form = self.occurrences(form) > 0;
        let is_own_reading = |AllowedLemma { lemma, .. }: &AllowedLemma| {
            let is_known_lemma = self.find_lemma(hash(lemma)).is_some();
            match is_known_form {
                true => is_known_lemma && self.suggests(form, lemma),
                false => is_known_lemma || self.suggests(form, lemma),
            }
        };
        if !allowed.iter().any(is_own_reading) {
            return None;
        }
        let lemmas = Vec::from_iter(allowed.iter().take(CANDIDATES).map(|it| &*it.lemma));
        Some(self.analyse_among(form, &lemmas))
    }
}

impl Output {
    /// Leaves the word at an index of the batch only the cells that are allowed, with probabilities
    /// that sum to 1 again. A lemma that is no candidate stands for any.
    pub(super) fn restrict(&mut self, word: usize, analysis: &Analysis, allowed: &[AllowedLemma]) {
        let candidates = &analysis.candidates;
        let is_allowed = |cell: usize| {
            let Some(candidate) = candidates.get(cell / TAGS) else { return false };
            allowed.iter().any(|AllowedLemma { lemma, upos }| {
                upos.is_none_or(|tag| tag == Upos::ALL[cell % TAGS])
                    && (candidate.lemma == *lemma || candidates.iter().all(|it| it.lemma != *lemma))
            })
        };
        // Some models give features only for a word's likeliest cells, and no other can be chosen.
        let words = self.probabilities.len() / CELLS;
        let cells = self.features.as_ref().map_or(&[][..], |features| &features.cells);
        let described = &cells[word * cells.len() / words..(word + 1) * cells.len() / words];
        let is_kept = |&cell: &usize| {
            is_allowed(cell) && (described.is_empty() || described.contains(&(cell as i64)))
        };
        let kept = Vec::from_iter((0..CELLS).filter(is_kept));
        let probabilities = &mut self.probabilities[word * CELLS..][..CELLS];
        let total: f32 = kept.iter().map(|&cell| probabilities[cell]).sum();
        if total.is_normal() {
            for (cell, probability) in probabilities.iter_mut().enumerate() {
                *probability = if kept.contains(&cell) { *probability / total } else { 0.0 };
            }
        }
    }
}
