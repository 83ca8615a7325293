//! Tagged words as values, for a program that reads no output.

use super::Detail;
use super::output::probability;
use crate::corpus::Task;
use crate::submission::Hypothesis;

/// A word with its best labels, as they are written.
#[derive(Clone, Debug, PartialEq)]
pub struct TaggedWord {
    /// Its form.
    pub form: String,
    /// Its lemma.
    pub lemma: String,
    /// Its tag.
    pub upos: String,
    /// The probability of the two together, if [`Detail::confidence`] asks for it.
    pub confidence: Option<f64>,
    /// The lemma, tag and probability of each other analysis, the likeliest first.
    pub alternatives: Vec<(String, String, f64)>,
}

impl TaggedWord {
    pub(super) fn new(fields: [&str; 3], hypotheses: &[Hypothesis], detail: Detail) -> Self {
        let [form, lemma, upos] = fields.map(String::from);
        let other = |one: &Hypothesis| {
            (one.label(Task::Lemma).to_owned(), one.label(Task::Pos).to_owned(), probability(one))
        };
        Self {
            form,
            lemma,
            upos,
            confidence: detail.confidence.then(|| probability(&hypotheses[0])),
            alternatives: hypotheses[1..].iter().map(other).collect(),
        }
    }
}
