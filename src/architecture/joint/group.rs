//! Sentences that the network labels together, before their forms have become arrays.

use super::analysis::Analysis;
use super::batch::{Batch, Whole};
use super::lexicon::Lexicon;
use crate::text::lemmas_ruled_out_by;

/// The penalty, in nats, for a lemma that a `v`, a macron or the shape of a name rules out.
const RULED_OUT: f32 = 10.0;

/// Some sentences of similar length.
#[derive(Debug, Default)]
pub(super) struct Group<'a> {
    /// As [`Batch::lengths`].
    pub(super) lengths: Vec<usize>,
    /// Each word's index in `distinct`.
    pub(super) forms: Vec<i64>,
    /// As [`Batch::styles`].
    pub(super) styles: Vec<i64>,
    /// The forms of the words.
    pub(super) distinct: Vec<Form<'a>>,
    /// As [`Batch::choices`].
    pub(super) choices: usize,
}

/// All that the network is told of a word, apart from its style and its neighbours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Form<'a> {
    pub(super) analysis: &'a Analysis,
    /// A bit for each candidate that the word's spelling rules out.
    pub(super) ruled_out: u16,
}

impl<'a> Group<'a> {
    /// The network's whole input.
    pub(super) fn batch(&self, lexicon: &Lexicon) -> Batch {
        Batch {
            lengths: self.lengths.clone(),
            forms: self.forms.clone(),
            styles: self.styles.clone(),
            choices: self.choices,
            ..Batch::of_forms(lexicon, &self.distinct)
        }
    }

    /// The analysis of the word at an index.
    pub(super) fn analysis(&self, word: usize) -> &'a Analysis {
        self.distinct[self.forms[word] as usize].analysis
    }
}

impl<'a> Form<'a> {
    /// `clues` has the word as it was typed and whether its sentence writes `v`, if those may matter.
    pub(super) fn new(analysis: &'a Analysis, clues: Option<(&str, bool)>) -> Self {
        let candidates = &analysis.candidates;
        let mut ruled_out = 0_u16;
        if let Some((form, writes_v)) = clues {
            let is_new = candidates.iter().all(|candidate| candidate.own.is_empty());
            let is_ruled_out = lemmas_ruled_out_by(form, writes_v, is_new);
            for (slot, candidate) in candidates.iter().enumerate() {
                ruled_out |= u16::from(is_ruled_out(&candidate.lemma)) << slot;
            }
        }
        // Clues that rule out every candidate are mistaken, and are ignored.
        let is_mistaken = ruled_out.count_ones() as usize == candidates.len();
        Self { analysis, ruled_out: if is_mistaken { 0 } else { ruled_out } }
    }

    /// Lowers the scores of its candidates by the evidence that the network does not see.
    fn penalise(self, lexicon: &Lexicon, scores: &mut [f32]) {
        let non_word_penalty = lexicon.heuristics().non_word_penalty;
        for (slot, candidate) in self.analysis.candidates.iter().enumerate() {
            scores[slot] -= RULED_OUT * f32::from(self.ruled_out >> slot & 1);
            scores[slot] -= non_word_penalty * f32::from(!candidate.is_word);
        }
    }
}

impl Batch {
    /// A batch with these forms, and no sentences.
    pub(super) fn of_forms(lexicon: &Lexicon, forms: &[Form]) -> Self {
        let mut batch = Self::new(lexicon);
        batch.reserve(forms.len());
        for form in forms {
            batch.add_form(lexicon, form.analysis, &mut Whole);
            form.penalise(lexicon, batch.last_padding());
        }
        batch
    }
}
