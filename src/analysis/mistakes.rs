//! Wrong words, grouped by kind.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Judged, Output, Scope, TestSet};
use crate::corpus::Task;

/// One form given one wrong label, however often.
#[derive(Clone, Debug)]
pub struct Mistake<'a> {
    /// How often.
    pub count: u64,
    /// The first time.
    pub first: Judged<'a>,
}

/// The wrong words, grouped by form, gold label and given label, the commonest first.
pub fn mistakes<'a>(words: impl Iterator<Item = Judged<'a>>) -> Vec<Mistake<'a>> {
    let mut kinds = BTreeMap::new();
    for word in words.filter(|word| !word.is_right()) {
        let kind = (word.gold.form, word.expected(), word.given());
        kinds.entry(kind).or_insert(Mistake { count: 0, first: word }).count += 1;
    }
    let mut kinds: Vec<_> = kinds.into_values().collect();
    kinds.sort_by_key(|mistake| Reverse(mistake.count));
    kinds
}

/// The mistakes of `other` that `system` fixes, and those of `system` that `other` does not make,
/// on the texts that both attempted. Each run of one is set against each run of the other.
pub fn changed_verdicts<'a>(
    system: &'a [Output],
    other: &'a [Output],
    test: &'a TestSet,
    scope: &'a Scope,
    task: Task,
) -> [Vec<Mistake<'a>>; 2] {
    let wrong_where_right = |wrong: &'a Output, right: &'a Output| {
        let shared = |of: &'a Output, with: &'a Output| {
            of.words(test, scope, task)
                .filter(move |word| with.scorecard.text(word.text, task).is_some())
        };
        let pairs = shared(wrong, right).zip(shared(right, wrong));
        pairs.filter(|(_, right)| right.is_right()).map(|(wrong, _)| wrong)
    };
    [[other, system], [system, other]].map(|[wrong, right]| {
        let pairs = wrong.iter().flat_map(|wrong| right.iter().map(move |right| (wrong, right)));
        mistakes(pairs.flat_map(|(wrong, right)| wrong_where_right(wrong, right)))
    })
}
