//! A system's counts by sentence: all that a significance test needs, in a thousandth of the
//! memory of its labels.

use std::collections::BTreeMap;

use super::{Output, Scope, TestSet};
use crate::corpus::Task;
use crate::score::{ExtraWords, Scorecard};
use crate::submission::Record;

/// How many words of each test sentence a system got right.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The system's name.
    pub name: String,
    /// Its counts by text.
    pub scorecard: Scorecard,
    /// Its record, if it is stored.
    pub record: Option<Record>,
    /// By task and text.
    correct: BTreeMap<Task, BTreeMap<String, Vec<u32>>>,
    /// By text.
    extra_words: BTreeMap<String, ExtraWords>,
}

impl Tally {
    /// Counts an output, which can then be dropped.
    pub fn of(output: &Output, test: &TestSet) -> Self {
        let mut correct = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (text, gold) in &test.gold {
            let scope = Scope::text(text);
            for task in Task::ALL.into_iter().filter(|&task| output.covers(&scope, task)) {
                let mut words = output.words(test, &scope, task);
                let counts = gold.sentences().map(|sentence| {
                    words.by_ref().take(sentence.len()).map(|word| u32::from(word.is_right())).sum()
                });
                correct.entry(task).or_default().insert(text.to_string(), counts.collect());
            }
        }
        Self {
            name: output.name.clone(),
            scorecard: output.scorecard.clone(),
            record: output.record.clone(),
            correct,
            extra_words: output.extra_words.clone(),
        }
    }

    /// The correct words in each sentence of a text. It is empty if the task was not attempted there.
    pub fn correct(&self, text: &str, task: Task) -> &[u32] {
        self.correct.get(&task).and_then(|texts| texts.get(text)).map_or(&[], Vec::as_slice)
    }

    /// What each sentence of a text adds to the run's figure, in gold words. `words` has the
    /// sentences' lengths. With the gold tokenisation, this is the number of correct words.
    ///
    /// F1 = 2C / (G + P) is no sum over sentences, so it is linearised (the delta method). A sentence
    /// with c correct, g gold and p predicted words gets F1·g + (2c − F1·(g + p))·G / (G + P). These
    /// add up to exactly F1·G, and can be resampled and swapped between systems as counts can.
    pub(super) fn credit(&self, text: &str, task: Task, words: &[u32]) -> Vec<f64> {
        let correct = self.correct(text, task).iter().copied().map(f64::from);
        let extra = self.extra_words.get(text).filter(|extra| **extra != ExtraWords::default());
        let Some((extra, score)) = extra.zip(self.scorecard.text(text, task)) else {
            return correct.collect();
        };
        let f1 = score.percent() / 100.0;
        let gold_share =
            score.total as f64 / (score.total + score.predicted.unwrap_or(score.total)) as f64;
        let credit = |(sentence, (correct, &gold)): (usize, (f64, &u32))| {
            let gold = f64::from(gold);
            let predicted = gold + f64::from(extra.in_sentence(task, sentence));
            f1 * gold + (2.0 * correct - f1 * (gold + predicted)) * gold_share
        };
        correct.zip(words).enumerate().map(credit).collect()
    }
}
