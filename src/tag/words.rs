//! Tagged words as values, which every format but CoNLL-U is written from.

use super::Detail;
use super::unit::{CITATION, OFFSETS, Unit};
use crate::corpus::{BLANK, Line, Role, Task};
use crate::submission::{Hypothesis, Probability};

/// A word with its best labels, as they are written.
#[derive(Clone, Debug, PartialEq)]
pub struct TaggedWord {
    /// Its form.
    pub form: String,
    /// Its lemma.
    pub lemma: String,
    /// Its tag.
    pub upos: String,
    /// Its features, or `_`.
    pub feats: String,
    /// The probability of its lemma and tag together, if [`Detail::confidence`] asks for it.
    pub confidence: Option<f64>,
    /// The lemma, tag and probability of each other analysis, the likeliest first.
    pub alternatives: Vec<(String, String, f64)>,
    /// Its place in the work, if the input says.
    pub citation: Option<String>,
    /// The offsets of its token's first character in the input, and of that after its last.
    pub offsets: Option<(u64, u64)>,
    /// The enclitic that it ends in.
    pub enclitic: Option<&'static str>,
}

impl Unit {
    pub(super) fn tagged_words(&self, detail: Detail) -> Vec<TaggedWord> {
        let columns = &self.passage.columns;
        let mut labelled = self.words.iter();
        let mut words = Vec::with_capacity(self.words.len());
        // The line of a multiword token has the place of all its words.
        let mut token: Option<&Line> = None;
        let mut is_token_new = false;
        for line in self.passage.lines.iter().filter(|line| !line.is_comment()) {
            if line.role == Role::Other {
                token =
                    Some(line).filter(|line| line.fields.iter().take(1).any(|id| id.contains('-')));
                is_token_new = true;
                continue;
            }
            if !std::mem::take(&mut is_token_new) && line.role == Role::Word {
                token = None;
            }
            let misc = |key| {
                let lines = [Some(line), token].into_iter().flatten();
                let mut items = lines
                    .flat_map(|line| columns.misc.map(|misc| &line.fields[misc]))
                    .flat_map(|it| it.split('|'));
                items.find_map(|item| item.strip_prefix(key))
            };
            let field = |column: Option<usize>| {
                column.map_or(BLANK, |column| &line.fields[column]).to_owned()
            };
            let word = labelled.next().expect("each word has labels");
            let best = &word.hypotheses[0];
            words.push(TaggedWord {
                form: field(Some(columns.form)),
                lemma: field(columns.labels[Task::Lemma]),
                upos: field(columns.labels[Task::Pos]),
                feats: columns.labels[Task::Feats]
                    .map_or(best.label(Task::Feats), |column| &line.fields[column])
                    .to_owned(),
                confidence: detail.confidence.then(|| probability(best)),
                alternatives: word.hypotheses[1..].iter().map(alternative).collect(),
                citation: misc(CITATION).map(|citation| citation.replace("\\p", "|")),
                offsets: misc(OFFSETS).and_then(offsets),
                enclitic: word.enclitic.map(|enclitic| enclitic.spelling()),
            });
        }
        words
    }
}

fn offsets(range: &str) -> Option<(u64, u64)> {
    let (start, end) = range.split_once(':')?;
    start.parse().ok().zip(end.parse().ok())
}

pub(super) fn alternative(one: &Hypothesis) -> (String, String, f64) {
    (one.label(Task::Lemma).to_owned(), one.label(Task::Pos).to_owned(), probability(one))
}

pub(super) fn probability(hypothesis: &Hypothesis) -> f64 {
    hypothesis.probability.unwrap_or(Probability::CERTAIN).get()
}
