//! From the network's output to hypotheses.

use std::num::NonZeroUsize;

use super::analysis::{Analysis, CANDIDATES, Candidate};
use super::feature_decoding::{FeatureDecoder, Request};
use super::lexicon::{Lexicon, TAGS};
use crate::corpus::{BLANK, Conventions, Labels, Scheme, Task, Upos};
use crate::submission::{Doubts, Hypothesis, Probability};
use crate::text::Compound;

/// A cell is a candidate with a tag.
pub const CELLS: usize = CANDIDATES * TAGS;

/// The network's output for a batch.
#[derive(Debug)]
pub struct Output {
    /// `[words, CELLS]`
    pub probabilities: Vec<f32>,
    /// None from a model without features.
    pub features: Option<FeatureOutput>,
}

/// A bundle's score is the product of its row with a query. Members' parts lie side by side in both.
#[derive(Debug)]
pub struct FeatureOutput {
    /// `[words, choices]`: the likeliest cells, the best first. Borrowed features have none, since
    /// their scores do not depend on a word's cell.
    pub cells: Vec<i64>,
    /// `[words, choices, width]`, or for borrowed features `[words, width]`.
    pub queries: Vec<f32>,
    /// `[bundles, width]`. For borrowed features a row for each atom follows.
    pub table: Vec<f32>,
}

/// A lemma and a tag whose paradigm has no such form keep this share of their probability.
const MISFIT: f32 = 0.1;

/// One of a word's likely cells.
struct Choice {
    /// Its place in the network's order.
    rank: usize,
    cell: usize,
    probability: f32,
}

/// What the text shows of a word, and the network does not see.
#[derive(Clone, Copy)]
pub(super) struct Typed<'a> {
    /// With its case, `v` and macrons.
    pub(super) form: &'a str,
    pub(super) compound: Option<Compound>,
    /// Whether commas suggest that it is a vocative.
    pub(super) is_set_off: bool,
}

/// Reads the output for one batch.
pub(super) struct Decoder<'a> {
    lexicon: &'a Lexicon,
    conventions: Conventions,
    output: &'a Output,
    n_best: NonZeroUsize,
    /// None for a model without features.
    features: Option<FeatureDecoder<'a>>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(
        lexicon: &'a Lexicon,
        conventions: Conventions,
        output: &'a Output,
        n_best: NonZeroUsize,
    ) -> Self {
        let parts = lexicon.morphology().zip(output.features.as_ref());
        let features =
            parts.map(|(morphology, it)| FeatureDecoder::new(lexicon, morphology, &it.table));
        Self { lexicon, conventions, output, n_best, features }
    }

    /// The hypotheses for the word at an index of the batch. If it is a compound, the analysis is that
    /// of its first part.
    pub(super) fn hypotheses(
        &self,
        word: usize,
        typed: Typed,
        analysis: &Analysis,
    ) -> Vec<Hypothesis> {
        let Typed { form, compound, is_set_off } = typed;
        // The probabilities of a word's cells sum to 1, so the best is always above this floor.
        let floor = Probability::LEAST.get() as f32 / 2.0;
        let probabilities =
            &self.output.probabilities[word * CELLS..][..analysis.candidates.len() * TAGS];
        let is_likely = |cell: &usize| probabilities.get(*cell).is_some_and(|&it| it > floor);
        let choice = |(rank, cell)| Choice { rank, cell, probability: probabilities[cell] };
        let mut choices = match &self.output.features {
            Some(FeatureOutput { cells, .. }) if !cells.is_empty() => {
                let chosen = cells[word * self.choices(cells)..][..self.choices(cells)].iter();
                // A user's lexicon may have masked any of them.
                let chosen = chosen.map(|&cell| cell as usize).enumerate();
                Vec::from_iter(chosen.filter(|(_, cell)| is_likely(cell)).map(choice))
            }
            _ => {
                let mut likely = Vec::from_iter((0..probabilities.len()).filter(is_likely));
                likely.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
                Vec::from_iter(likely.into_iter().enumerate().map(choice))
            }
        };
        self.demote_misfits(&mut choices, analysis);
        let hypothesis = |Choice { rank, cell, probability }| {
            let Candidate { lemma, is_word, .. } = &analysis.candidates[cell / TAGS];
            let whole = compound.filter(|compound| compound.head_lemma == lemma);
            let lemma = whole.map_or(&**lemma, |compound| compound.lemma);
            let is_auxiliary = lemma == "sum" && self.is_converted_to_ud();
            let tag = if is_auxiliary { Upos::Aux } else { Upos::ALL[cell % TAGS] };
            let mut labels =
                Labels::new(self.lexicon.spell(form, lemma, tag, self.conventions), tag);
            let features = self.features.as_ref().map(|decoder| {
                let possible = self.lexicon.possible_bundles(analysis, cell / TAGS, tag);
                let possible = possible.as_deref().unwrap_or_default();
                let query = self.query(word, rank);
                let request = Request { form, is_set_off, tag, query, possible };
                decoder.ranked(&request, self.n_best)
            });
            let mut ranked = features.into_iter().flatten();
            let (best, of_features) = ranked.next().unwrap_or((BLANK.into(), Probability::CERTAIN));
            labels.set(Task::Feats, self.features.is_some().then_some(&best));
            let is_guessed = !is_word && whole.is_none();
            let has_doubts = is_guessed || of_features < Probability::CERTAIN;
            let doubts =
                || Box::new(Doubts { is_guessed, of_features, other_features: ranked.collect() });
            Hypothesis {
                doubts: has_doubts.then(doubts),
                ..Hypothesis::new(labels, probability.into())
            }
        };
        let mut hypotheses = Hypothesis::pruned(choices.into_iter().map(hypothesis), self.n_best);
        // Converting `sum` to AUX may have made two hypotheses equal.
        hypotheses.dedup_by(|a, b| a.labels == b.labels);
        hypotheses
    }

    /// If a word's best choice is a lemma of which it can be no form, as `communionis` is none of the
    /// verb `communio`, gives the other choices a chance.
    fn demote_misfits(&self, choices: &mut [Choice], analysis: &Analysis) {
        let is_misfit = |choice: &Choice| {
            self.lexicon.is_misfit(analysis, choice.cell / TAGS, Upos::ALL[choice.cell % TAGS])
        };
        if choices.len() < 2 || !is_misfit(&choices[0]) {
            return;
        }
        let total = |choices: &[Choice]| choices.iter().map(|it| it.probability).sum::<f32>();
        let before = total(choices);
        for choice in choices.iter_mut().filter(|choice| is_misfit(choice)) {
            choice.probability *= MISFIT;
        }
        let scale = before / total(choices);
        choices.iter_mut().for_each(|choice| choice.probability *= scale);
        choices.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    }

    fn is_converted_to_ud(&self) -> bool {
        self.conventions.scheme == Scheme::Ud && self.lexicon.conventions().scheme != Scheme::Ud
    }

    fn choices(&self, cells: &[i64]) -> usize {
        cells.len() * CELLS / self.output.probabilities.len()
    }

    /// The query for the features of a word's choice of this rank.
    fn query(&self, word: usize, rank: usize) -> &[f32] {
        let Some(FeatureOutput { cells, queries, .. }) = &self.output.features else { return &[] };
        let (row, rows) = match cells.is_empty() {
            true => (word, self.output.probabilities.len() / CELLS),
            false => (word * self.choices(cells) + rank, cells.len()),
        };
        let width = queries.len() / rows;
        &queries[row * width..][..width]
    }
}
