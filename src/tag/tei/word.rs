//! A labelled word of a document, in the little memory that a large document leaves it.

use std::ops::Range;

use crate::corpus::{Task, Upos};
use crate::tag::sentence::Annotation;

/// The attribute of `w` for each label.
pub(super) const ATTRIBUTES: [(Task, &str); 3] =
    [(Task::Lemma, "lemma"), (Task::Pos, "pos"), (Task::Feats, "msd")];

/// A word's labels. One that the system does not give is None.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct WordLabels {
    pub(super) labels: [Option<String>; ATTRIBUTES.len()],
    pub(super) is_punctuation: bool,
}

/// A word or a punctuation mark. The two words of a split token have the same bytes.
pub(super) struct Word {
    pub(super) bytes: Range<usize>,
    /// Its index among the document's distinct labels.
    pub(super) labels: usize,
    /// Its form, if markup may interrupt it.
    pub(super) form: Option<Box<str>>,
}

impl WordLabels {
    pub(super) fn of(annotation: &Annotation, form: &str) -> Self {
        let best = &annotation.hypotheses[0].labels;
        let is_punctuation = match best.upos() {
            Some(tag) => tag == Upos::Punct,
            None => !form.contains(char::is_alphanumeric),
        };
        Self {
            labels: ATTRIBUTES.map(|(task, _)| best.get(task).map(String::from)),
            is_punctuation,
        }
    }
}
