//! Sorts words by what training has shown of them, and errors by their cause.

use foldhash::HashMap;

use super::Judged;
use crate::corpus::{ByTask, Labels, Sentence, Task};
use crate::score::{Accuracy, Recoverable};
use crate::submission::Hypothesis;

/// What the training set says of each form.
#[derive(Clone, Debug, Default)]
pub struct TrainingForms(HashMap<String, Seen>);

#[derive(Clone, Debug, Default)]
struct Seen {
    count: usize,
    /// Its first label in each task.
    first: Labels,
    /// Whether a later one has another label.
    is_ambiguous: ByTask<bool>,
}

/// What the training set says of a form in one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Familiarity {
    /// It occurs, always with one label.
    Seen,
    /// It occurs with several labels.
    Ambiguous,
    /// It does not occur.
    Unseen,
}

impl TrainingForms {
    /// Counts the forms of the sentences, as they are written.
    pub fn of(sentences: &[Sentence]) -> Self {
        let mut forms = HashMap::<String, Seen>::default();
        for word in sentences.iter().flatten() {
            // Most words repeat a form, and so need no copy of it.
            let seen = match forms.get_mut(&word.form) {
                Some(seen) => seen,
                None => forms.entry(word.form.clone()).or_default(),
            };
            seen.count += 1;
            for task in word.labels.tasks() {
                match seen.first.get(task) {
                    Some(first) => seen.is_ambiguous[task] |= first != word.labels.column(task),
                    None => seen.first.set(task, word.labels.get(task)),
                }
            }
        }
        Self(forms)
    }

    /// Each form, and how often it occurs.
    pub fn counts(&self) -> impl Iterator<Item = (&str, usize)> {
        self.0.iter().map(|(form, seen)| (form.as_str(), seen.count))
    }

    /// How often a form occurs.
    pub fn frequency(&self, form: &str) -> usize {
        self.0.get(form).map_or(0, |seen| seen.count)
    }

    /// Whether a form occurs, and with how many labels.
    pub fn familiarity(&self, form: &str, task: Task) -> Familiarity {
        match self.0.get(form).filter(|seen| seen.first.get(task).is_some()) {
            None => Familiarity::Unseen,
            Some(seen) if seen.is_ambiguous[task] => Familiarity::Ambiguous,
            Some(_) => Familiarity::Seen,
        }
    }
}

/// The errors that come from conventions alone. They explain the strict score, and never replace it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConventionLosses {
    /// The strict score.
    pub strict: Accuracy,
    /// Lemmas that are only spelt otherwise.
    pub spelling: Recoverable,
    /// Words whose enclitic was split off, and whose host has the right label.
    pub split_enclitics: u64,
}

impl<'a> FromIterator<Judged<'a>> for ConventionLosses {
    fn from_iter<I: IntoIterator<Item = Judged<'a>>>(words: I) -> Self {
        let mut losses = Self::default();
        for word in words {
            losses.strict.total += 1;
            match word.hypotheses {
                _ if word.is_right() => losses.strict.correct += 1,
                [none, host] if *none == Hypothesis::default() => {
                    losses.split_enclitics += u64::from(word.accepts(host))
                }
                _ if word.task == Task::Lemma => {
                    losses.spelling.record(word.expected(), word.given())
                }
                _ => {}
            }
        }
        losses
    }
}
