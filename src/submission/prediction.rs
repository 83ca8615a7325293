use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::corpus::features::UNALIGNED;
use crate::corpus::{BLANK, ByTask, Document, Labels, Task};
use crate::dataset::Scoring;
use crate::score::{Counterpart, ScoreError, counterparts};

/// A probability in ten-thousandths. Integers add up alike on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Probability(pub u16);

impl Probability {
    /// A probability of 1.
    pub const CERTAIN: Self = Self(10_000);

    /// Lists leave out what is less likely than this, which is most of a 10-best list.
    pub const LEAST: Self = Self(10);

    /// The number from 0 to 1.
    pub fn get(self) -> f64 {
        f64::from(self.0) / f64::from(Self::CERTAIN.0)
    }

    /// The nearest to a number from 0 to 1.
    pub fn nearest(probability: f64) -> Self {
        Self((probability.clamp(0.0, 1.0) * f64::from(Self::CERTAIN.0)).round() as u16)
    }
}

/// One analysis of a word. A label is absent where the system gives none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hypothesis {
    /// Its labels.
    #[serde(flatten)]
    pub labels: Labels,
    /// The system's confidence in them together, if it has one.
    pub probability: Option<Probability>,
    /// What else the system is unsure of. Only `tag` shows it, and no file stores it.
    #[serde(skip)]
    pub doubts: Option<Box<Doubts>>,
}

/// What a system is unsure of in a [`Hypothesis`] whose probability is that of the lemma and the tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubts {
    /// Whether the system made the lemma up, since none of its sources has it.
    pub is_guessed: bool,
    /// The probability of the features, given the lemma and the tag.
    pub of_features: Probability,
    /// Other features, each with its probability given the lemma and the tag, the likeliest first.
    pub other_features: Vec<(String, Probability)>,
}

impl Hypothesis {
    /// Labels with a probability from 0 to 1.
    pub fn new(labels: Labels, probability: f64) -> Self {
        Self { labels, probability: Some(Probability::nearest(probability)), doubts: None }
    }

    /// Labels that follow from a rule.
    pub fn certain(labels: Labels) -> Self {
        Self { labels, probability: Some(Probability::CERTAIN), doubts: None }
    }

    /// The best of a ranked list, and up to `n_best` in all that reach [`Probability::LEAST`].
    pub fn pruned(ranked: impl IntoIterator<Item = Self>, n_best: NonZeroUsize) -> Vec<Self> {
        let is_kept =
            |(rank, one): &(usize, Self)| *rank == 0 || one.probability >= Some(Probability::LEAST);
        ranked
            .into_iter()
            .take(n_best.get())
            .enumerate()
            .take_while(is_kept)
            .map(|(_, one)| one)
            .collect()
    }

    /// Whether it stands for a word that the system's tokenisation lacks: it has no label and no
    /// probability.
    pub fn is_unaligned(&self) -> bool {
        self.labels.is_empty() && self.probability.is_none()
    }

    /// Whether it gives the gold label in one task. A word that did not align is never right.
    pub fn is_right(&self, task: Task, gold: &str) -> bool {
        self.is_aligned_in(task) && task.accepts(gold, self.label(task))
    }

    /// Whether it stands for a word of the system's in one task, and so can be right.
    pub(super) fn is_aligned_in(&self, task: Task) -> bool {
        match task {
            Task::Feats => self.labels.get(task).is_some(),
            _ => !self.is_unaligned(),
        }
    }

    /// The label in one task, as CoNLL-U writes it.
    pub fn label(&self, task: Task) -> &str {
        self.labels.column(task)
    }
}

/// For each word of a text, its hypotheses with the best first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Predictions(pub Vec<Vec<Hypothesis>>);

impl Predictions {
    /// The labels that documents give, each in its task, for the words of `reference`.
    ///
    /// A word that aligns with none of the system's gets an empty hypothesis, which counts as wrong.
    /// If the system split an enclitic off it, the host's labels follow as a second hypothesis.
    pub fn from_documents<'a>(
        reference: &Document,
        documents: impl IntoIterator<Item = (Task, &'a Document)>,
    ) -> Result<Self, ScoreError> {
        let mut words = vec![vec![Hypothesis::default()]; reference.words().len()];
        // For each word, the tasks in whose documents it aligns.
        let mut aligned = vec![ByTask::<bool>::default(); words.len()];
        let mut has_lemmas = false;
        for (task, document) in documents {
            has_lemmas |= task == Task::Lemma && document.has_labels(task);
            let is_blank_a_label = task == Task::Feats && document.has_labels(task);
            for (at, counterpart) in counterparts(reference, document)?.into_iter().enumerate() {
                let hypotheses = &mut words[at];
                let (rank, word) = match counterpart {
                    Some(Counterpart::Word(index)) => (0, document.word(index)),
                    Some(Counterpart::Host(index)) => (1, document.word(index)),
                    None => continue,
                };
                aligned[at][task] |= rank == 0;
                hypotheses.resize_with(hypotheses.len().max(rank + 1), Hypothesis::default);
                if word.label(task) != BLANK || is_blank_a_label {
                    hypotheses[rank].labels.set(task, Some(word.label(task)));
                }
            }
        }
        // A gold label `_` can be matched, but only by a word that aligns. So these two cases must be
        // told from a word that aligns nowhere, and from one that aligns and has `_` for its lemma.
        for (hypotheses, aligned) in words.iter_mut().zip(aligned) {
            let best = &mut hypotheses[0];
            if aligned.values().any(|&is_aligned| is_aligned) {
                if has_lemmas && !aligned[Task::Lemma] {
                    best.labels.set(Task::Lemma, Some(UNALIGNED));
                } else if best.labels.is_empty() {
                    best.probability = Some(Probability::CERTAIN);
                }
            }
        }
        Ok(Self(words))
    }

    /// Only the best `n_best` hypotheses of each word.
    pub fn truncated(mut self, n_best: NonZeroUsize) -> Self {
        self.0.iter_mut().for_each(|hypotheses| hypotheses.truncate(n_best.get()));
        self
    }

    /// The same, with only the features that count: none, in a task without them.
    pub fn counted(mut self, scoring: &Scoring) -> Self {
        for Hypothesis { labels, .. } in self.0.iter_mut().flatten() {
            if let Some(all) = labels.get(Task::Feats) {
                let counted = (!scoring.features.is_empty()).then(|| scoring.counted(all));
                labels.set(Task::Feats, counted.as_deref());
            }
        }
        self
    }

    /// Whether any word has features.
    pub fn has_features(&self) -> bool {
        self.0.iter().flatten().any(|one| one.labels.get(Task::Feats).is_some())
    }

    /// The text with each word's best hypothesis filled in.
    pub fn fill_in(&self, blind: &Document) -> Document {
        // `_` would say that a word has no features, which can be right even if the word did not align.
        let without_features = if self.has_features() { UNALIGNED } else { BLANK };
        blind.relabelled(|index, task| {
            let best = self.0.get(index).and_then(|hypotheses| hypotheses.first());
            let none = if task == Task::Feats { without_features } else { BLANK };
            best.and_then(|best| best.labels.get(task)).unwrap_or(none)
        })
    }
}
