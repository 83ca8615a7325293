use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::Arc;

use super::analysis::{Analysis, CANDIDATES};
use super::batch::{Batch, Whole, casing};
use super::lexicon::{Lexicon, TAGS};
use crate::corpus::{BlindText, Labels, Upos};
use crate::submission::{Hypothesis, Predictions, Probability};
use crate::text::fold;

/// A batch has about this many words.
const BATCH_WORDS: usize = 1500;
/// After this many forms, which take about 300 MB, the memory of analyses starts afresh.
const REMEMBERED_FORMS: usize = 60_000;

/// Stands on both sides of the network: it makes batches of text, and hypotheses of probabilities.
#[derive(Debug)]
pub struct Labeller {
    /// What it knows of words.
    pub lexicon: Lexicon,
    analyses: RefCell<HashMap<String, Arc<Analysis>>>,
}

/// A word that the network labels, with its index in the text.
type Shown<'a> = (usize, &'a str);

impl Labeller {
    /// A labeller that has analysed nothing yet.
    pub fn new(lexicon: Lexicon) -> Self {
        Self { lexicon, analyses: RefCell::default() }
    }

    /// Labels a text. `network` gives a batch's probabilities: `[words, CANDIDATES, TAGS]`.
    pub fn label<E>(
        &self,
        text: &BlindText,
        n_best: NonZeroUsize,
        mut network: impl FnMut(Batch) -> Result<Vec<f32>, E>,
    ) -> Result<Predictions, E> {
        let mut labels = Vec::new();
        let mut sentences = Vec::new();
        for forms in &text.sentences {
            let mut shown = Vec::<Shown>::new();
            for form in forms {
                let ruled = self.lexicon.by_rule(form);
                shown.extend(ruled.is_none().then_some((labels.len(), &**form)));
                labels.push(Vec::from_iter(
                    ruled.map(|(lemma, tag)| Hypothesis::certain(Labels::new(lemma, tag))),
                ));
            }
            sentences.extend(Some(shown).filter(|shown| !shown.is_empty()));
        }
        // Sentences of like length leave little padding.
        sentences.sort_by_key(Vec::len);
        let mut rest = &sentences[..];
        while !rest.is_empty() {
            let fits =
                |(count, sentence): &(usize, &Vec<Shown>)| count * sentence.len() <= BATCH_WORDS;
            let count = (1..).zip(rest).take_while(fits).count().max(1);
            let group = rest.split_off(..count).expect("so many are left");
            let (batch, analyses) = self.batch(group);
            let words = group.iter().flatten().zip(batch.forms.clone());
            let probabilities = network(batch)?;
            for ((&(index, _), row), cells) in words.zip(probabilities.chunks(CANDIDATES * TAGS)) {
                labels[index] = self.hypotheses(&analyses[row as usize], cells, n_best);
            }
        }
        Ok(Predictions(labels))
    }

    pub(super) fn analysis(&self, form: &str) -> Arc<Analysis> {
        let mut analyses = self.analyses.borrow_mut();
        if analyses.len() == REMEMBERED_FORMS {
            analyses.clear();
        }
        Arc::clone(
            analyses
                .entry(fold(form))
                .or_insert_with_key(|form| Arc::new(self.lexicon.analyse(form))),
        )
    }

    /// Also returns the analysis of each of the batch's forms.
    fn batch(&self, sentences: &[Vec<Shown>]) -> (Batch, Vec<Arc<Analysis>>) {
        let mut batch = Batch::new(&self.lexicon);
        let mut analyses = Vec::new();
        let mut rows = HashMap::new();
        for sentence in sentences {
            batch.lengths.push(sentence.len());
            for (position, &(_, form)) in sentence.iter().enumerate() {
                let row = *rows.entry(form).or_insert_with(|| {
                    batch.add_form(analyses.push_mut(self.analysis(form)), &mut Whole)
                });
                batch.forms.push(row);
                batch.styles.push(casing(form, position) as i64);
            }
        }
        (batch, analyses)
    }

    fn hypotheses(
        &self,
        analysis: &Analysis,
        cells: &[f32],
        n_best: NonZeroUsize,
    ) -> Vec<Hypothesis> {
        // Of so many cells, the best is always above this.
        let floor = Probability::LEAST.get() as f32 / 2.0;
        let cells = cells[..analysis.candidates.len() * TAGS].iter().copied().enumerate();
        let mut ranked: Vec<_> = cells.filter(|&(_, probability)| probability > floor).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let hypothesis = |(cell, probability): (usize, f32)| {
            let tag = Upos::ALL[cell % TAGS];
            let lemma = self.lexicon.spell(&analysis.candidates[cell / TAGS].lemma, tag);
            Hypothesis::new(Labels::new(lemma, tag), probability.into())
        };
        Hypothesis::pruned(ranked.into_iter().map(hypothesis), n_best)
    }
}
