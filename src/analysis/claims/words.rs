//! Measures of the words that one run has labelled, in percent.

use std::collections::BTreeMap;

use crate::analysis::{Confusion, Judged};
use crate::corpus::{Task, Upos};
use crate::score::Accuracy;

/// How to get a figure from any run's words.
pub(super) struct OfWords<'a> {
    pub(super) on: &'a str,
    pub(super) task: Task,
    pub(super) compute: Box<Compute<'a>>,
}

/// The cause of a failure is worded to follow the system's name.
type Compute<'a> = dyn Fn(Vec<Judged>) -> Result<f64, String> + 'a;

pub(super) fn top_accuracy(words: Vec<Judged>, n: usize) -> Result<f64, String> {
    if words.iter().all(|word| word.hypotheses.len() < n) {
        return Err(format!("stores fewer than {n} tags a word"));
    }
    let is_found = |word: &Judged| word.hypotheses.iter().take(n).any(|one| word.accepts(one));
    percent(words.iter().map(is_found).collect())
}

pub(super) fn share_of_tag_errors(
    words: Vec<Judged>,
    confusions: &[[Upos; 2]],
    among: Option<&[Upos]>,
) -> Result<f64, String> {
    let matrix = Confusion::from_iter(words);
    let counts =
        |tag: Option<Upos>| among.is_none_or(|among| tag.is_some_and(|tag| among.contains(&tag)));
    percent(Accuracy {
        correct: confusions.iter().map(|&[gold, given]| matrix.count(gold, given)).sum(),
        total: matrix.sum(|gold, given| Some(gold) != given && counts(Some(gold)) && counts(given)),
    })
}

pub(super) fn share_of_lemma_errors(
    words: Vec<Judged>,
    tags: &[Upos],
    beside: &[Upos],
) -> Result<f64, String> {
    let errors = words.iter().filter(|word| !word.is_right() && !has_tag(word, beside));
    percent(errors.map(|word| has_tag(word, tags)).collect())
}

pub(super) fn matrix_gap(
    words: Vec<Judged>,
    columns: &[Upos],
    rows: &BTreeMap<Upos, Vec<u64>>,
) -> Result<f64, String> {
    let matrix = Confusion::from_iter(words);
    let mut gap = Accuracy::default();
    for (&gold, row) in rows {
        for (&given, &published) in columns.iter().zip(row).filter(|(given, _)| **given != gold) {
            gap.correct = gap.correct.saturating_add(published.abs_diff(matrix.count(gold, given)));
            gap.total = gap.total.saturating_add(published);
        }
    }
    percent(gap)
}

pub(super) fn lemma_rate(
    words: Vec<Judged>,
    form: &str,
    lemma: &str,
    gold: Option<&str>,
) -> Result<f64, String> {
    let is_chosen =
        |word: &&Judged| word.gold.form == form && gold.is_none_or(|gold| gold == word.expected());
    percent(words.iter().filter(is_chosen).map(|word| word.given() == lemma).collect())
}

fn has_tag(word: &Judged, tags: &[Upos]) -> bool {
    tags.iter().any(|tag| tag.name() == word.gold.upos())
}

fn percent(part: Accuracy) -> Result<f64, String> {
    part.checked_percent().ok_or_else(|| "has no such words".to_owned())
}
