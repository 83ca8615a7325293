//! A system's counts by sentence: all that a significance test needs, in a thousandth of the
//! memory of its labels.

use std::collections::BTreeMap;

use super::{Output, Scope, TestSet};
use crate::corpus::Task;
use crate::score::Scorecard;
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
        }
    }

    /// The correct words in each sentence of a text. It is empty if the task was not attempted there.
    pub fn correct(&self, text: &str, task: Task) -> &[u32] {
        self.correct.get(&task).and_then(|texts| texts.get(text)).map_or(&[], Vec::as_slice)
    }
}
