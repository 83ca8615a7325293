//! Annotated sentences as batches to learn from.
//!
//! The lexicon was counted on these very sentences. Shown as it is, it would give every answer away,
//! and the network would never meet a new word. So a word's own occurrence is taken out of the
//! counts, the rest are blurred, and some rare forms and lemmas are passed off as unknown.

use std::sync::Arc;

use rand::Rng;
use serde::Serialize;

use super::analysis::Analysis;
use super::batch::{
    Batch, CANDIDATES, CASINGS, CountedWith, IMPOSSIBLE, Rows, View, Whole, casing,
};
use super::labeller::Labeller;
use super::lexicon::column;
use crate::corpus::{Sentence, Upos};
use crate::recipe::JointTraining;
use crate::text::fold;

/// How often a form's own embedding is withheld, so that the rest of its input stays of use.
const FORM_DROPOUT: f64 = 0.2;
/// How often a sentence is shown in lower case, and how often in capitals.
const RECASED: f64 = 0.03;

/// An annotated sentence, analysed.
#[derive(Debug, Serialize)]
pub struct Lesson {
    /// 0 for the task's own data, and from 1 for the other corpora.
    pub corpus: usize,
    words: Vec<Word>,
}

#[derive(Debug, Serialize)]
struct Word {
    #[serde(skip)]
    analysis: Arc<Analysis>,
    casing: usize,
    /// None if no candidate is right.
    candidate: Option<usize>,
    tag: Upos,
}

/// The right answers for a batch's words.
#[derive(Debug)]
pub struct Targets {
    /// Each word's tag.
    pub tags: Vec<i64>,
    /// For each slot, what to add to its log-probability: nothing if its lemma is right. Where no
    /// lemma is, all count as right, and only the tag is learnt.
    pub slots: Rows<f32>,
}

impl Lesson {
    /// How many words the network sees.
    pub fn words(&self) -> usize {
        self.words.len()
    }
}

impl Labeller {
    /// None if rules label all of the sentence.
    pub fn lesson(&self, corpus: usize, sentence: &Sentence) -> Option<Lesson> {
        let shown = sentence.iter().filter(|word| self.lexicon.by_rule(&word.form).is_none());
        let words = shown.enumerate().map(|(position, word)| {
            let (analysis, lemma) = (self.analysis(&word.form), fold(&word.lemma));
            let candidate =
                analysis.candidates.iter().position(|candidate| candidate.lemma == lemma);
            Word { analysis, casing: casing(&word.form, position), candidate, tag: word.upos }
        });
        Some(Lesson { corpus, words: words.collect() }).filter(|lesson| lesson.words() > 0)
    }

    /// Held-out sentences, of which nothing need be hidden.
    pub fn exam(&self, lessons: &[&Lesson]) -> (Batch, Targets) {
        let (mut batch, mut targets) = (Batch::new(&self.lexicon), Targets::default());
        for lesson in lessons {
            batch.lengths.push(lesson.words());
            for word in &lesson.words {
                word.add_to(
                    &mut batch,
                    &mut targets,
                    lesson.corpus * CASINGS + word.casing,
                    &mut Whole,
                );
            }
        }
        (batch, targets)
    }

    /// Sentences that the lexicon was counted on.
    pub fn exercise(
        &self,
        lessons: &[&Lesson],
        settings: &JointTraining,
        rng: &mut impl Rng,
    ) -> (Batch, Targets) {
        let (mut batch, mut targets) = (Batch::new(&self.lexicon), Targets::default());
        for lesson in lessons {
            batch.lengths.push(lesson.words());
            let recased = [0, CASINGS - 1].into_iter().find(|_| rng.random_bool(RECASED));
            for word in &lesson.words {
                let is_new =
                    !word.analysis.is_familiar && rng.random_bool(settings.new_forms.get());
                let mut veil = Veil {
                    answer: (word.candidate, column(lesson.corpus, word.tag)),
                    shows_form: !is_new && !rng.random_bool(FORM_DROPOUT),
                    hides_form: is_new,
                    hides_lemmas: is_new && rng.random_bool(settings.new_lemmas.get()),
                    scale: rng.random_range(0.6..1.4),
                    rng,
                };
                let style = lesson.corpus * CASINGS + recased.unwrap_or(word.casing);
                word.add_to(&mut batch, &mut targets, style, &mut veil);
            }
        }
        (batch, targets)
    }
}

impl Default for Targets {
    fn default() -> Self {
        Self { tags: Vec::new(), slots: Rows { width: CANDIDATES, values: Vec::new() } }
    }
}

impl Word {
    fn add_to(&self, batch: &mut Batch, targets: &mut Targets, style: usize, view: &mut impl View) {
        let row = batch.add_form(&self.analysis, view);
        batch.forms.push(row);
        batch.styles.push(style as i64);
        let padding = &batch.padding.values[row as usize * CANDIDATES..];
        let right = self.candidate.filter(|&slot| padding[slot] == 0.0);
        let bias = |slot| if right.is_none_or(|right| right == slot) { 0.0 } else { IMPOSSIBLE };
        targets.slots.values.extend((0..CANDIDATES).map(bias));
        targets.tags.push(self.tag as i64);
    }
}

struct Veil<'a, R> {
    /// The candidate and the column under which this very word was counted.
    answer: (Option<usize>, u8),
    shows_form: bool,
    hides_form: bool,
    /// Hides the right lemma's other forms. Wrong candidates keep theirs, as they would for a new word.
    hides_lemmas: bool,
    /// Exact counts would tell a network that knows them by heart which one has lost this word.
    scale: f32,
    rng: &'a mut R,
}

impl<R: Rng> View for Veil<'_, R> {
    fn shows_form(&self) -> bool {
        self.shows_form
    }

    fn count(&mut self, candidate: usize, with: CountedWith, column: u8, count: u32) -> u32 {
        let is_right = Some(candidate) == self.answer.0;
        let count = match with {
            CountedWith::Own if self.hides_form => 0,
            CountedWith::Own => {
                count.saturating_sub(u32::from(is_right && column == self.answer.1))
            }
            CountedWith::Bases | CountedWith::Others if self.hides_lemmas && is_right => 0,
            CountedWith::Bases | CountedWith::Others => count,
        };
        match count {
            0 | 1 => count,
            _ => (count as f32 * self.scale + self.rng.random::<f32>()) as u32,
        }
    }
}
