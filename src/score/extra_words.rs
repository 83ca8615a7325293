//! How many words a system's own tokenisation adds to each sentence.
//!
//! A stored run has labels only for the gold words. F1 also needs the number of the system's words,
//! and a test of significance needs it for each sentence.

use std::collections::BTreeMap;
use std::mem;

use serde::{Deserialize, Serialize};

use super::surface::Surface;
use crate::corpus::{Document, Task};
use crate::dataset::Scoring;
use crate::metric::Formula;

/// By task, and by the index of a gold sentence: the system's words less the gold's, unless that is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExtraWords(BTreeMap<Task, BTreeMap<usize, i32>>);

impl ExtraWords {
    /// Counts the words of documents, each in its task, against those of a gold or blind text. None
    /// unless the task is scored by F1.
    pub fn count<'a>(
        reference: &Document,
        documents: impl IntoIterator<Item = (Task, &'a Document)>,
        scoring: &Scoring,
    ) -> Option<Self> {
        if scoring.formula != Formula::F1 {
            return None;
        }
        let reference = scoring.without_skipped(reference);
        let ours = Surface::of(&reference);
        let mut extra = Self::default();
        for (task, document) in documents {
            let document = scoring.without_skipped(document);
            let theirs = Surface::of(&document);
            let mut start = 0;
            let ends = theirs.words_by_sentence_end(&ours);
            for (index, (end, words)) in ends.into_iter().zip(reference.sentences()).enumerate() {
                let count = end - mem::replace(&mut start, end);
                if count != words.len() {
                    extra
                        .0
                        .entry(task)
                        .or_default()
                        .insert(index, count as i32 - words.len() as i32);
                }
            }
        }
        Some(extra)
    }

    /// Those in one sentence.
    pub fn in_sentence(&self, task: Task, sentence: usize) -> i32 {
        self.0.get(&task).and_then(|sentences| sentences.get(&sentence)).copied().unwrap_or(0)
    }

    /// Those in the whole text.
    pub fn total(&self, task: Task) -> i64 {
        self.0.get(&task).into_iter().flat_map(BTreeMap::values).copied().map(i64::from).sum()
    }
}
