//! Decides which of the rules for numbers, Greek, lacunae and punctuation hold for a task.

use std::collections::BTreeMap;

use super::JointLexicon;
use crate::corpus::{BLANK, Task, TrainingData};
use crate::text::{Kind, fold};

/// A rule holds if it is right for this share of the training words that it covers. In the built-in
/// tasks each is right for 98% or more.
const BORNE_OUT: f64 = 0.75;

/// The kinds of token whose rule the task's own training sentences contradict, as those of a Greek
/// treebank do. The network labels these like words. A kind that never occurs keeps its rule, which
/// the guidelines state.
pub(super) fn contradicted(settings: &JointLexicon, data: &TrainingData) -> Vec<Kind> {
    let mut verdicts = BTreeMap::<Kind, Vec<bool>>::new();
    let own = data.by_corpus().filter(|&(corpus, _)| corpus == 0 && settings.guidelines);
    for word in own.flat_map(|(_, sentence)| sentence) {
        let kind = Kind::of(&word.form);
        let Some((lemma, tag)) = kind.labels(&word.form, data.conventions.scheme) else { continue };
        let given = word.labels.get(Task::Lemma).filter(|&given| given != BLANK);
        let is_right = given.is_none_or(|given| fold(given) == fold(&lemma))
            && word.labels.upos().is_none_or(|given| given == tag);
        verdicts.entry(kind).or_default().push(is_right);
    }
    verdicts.retain(|_, verdicts| {
        let right = verdicts.iter().filter(|&&is_right| is_right).count();
        (right as f64) < BORNE_OUT * verdicts.len() as f64
    });
    verdicts.into_keys().collect()
}
