//! A task's own training files. They are used whole, since a published split is the task, and their
//! overlap with its test texts is measured.

use serde::{Deserialize, Serialize};

use super::guard::Words;
use super::screening::TestGuard;
use super::{Dataset, TrainingSetError};
use crate::corpus::Sentence;

/// Training files with this share of a test text hold a copy of it. Another edition has 93% or more.
const NEARLY_ALL: f64 = 0.9;

/// How much of a test text the task's own training files have too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedText {
    /// The test text's name.
    pub text: String,
    /// How many of its words lie in shared passages.
    pub shared: usize,
    /// How many it has.
    pub of: usize,
}

/// The task's own training documents, none of which is a copy of a test text.
#[derive(Debug)]
pub struct GuardedDocuments {
    pub(super) documents: Vec<Vec<Sentence>>,
    pub(super) guard: TestGuard,
    /// The test texts that they overlap.
    pub overlap: Vec<SharedText>,
}

impl GuardedDocuments {
    /// Of the test texts, only the forms are read.
    pub fn read(dataset: &Dataset) -> Result<Self, TrainingSetError> {
        let dataset = &*dataset.whole_task();
        let texts = dataset.all_blind()?;
        let mut guard = TestGuard::default();
        guard.protect(&texts);
        let documents = dataset.training()?;
        let mut findings = Vec::new();
        for (entry, sentences) in dataset.manifest.training.iter().zip(&documents) {
            let words = Words::of_sentences(sentences);
            let passages = guard.passages.search(&words);
            let list = words.distinct_listed();
            let sources = guard.sources_of(&list);
            if !passages.is_empty() || !sources.is_empty() {
                findings.push((&entry.file, passages, list, sources));
            }
        }

        let mut overlap = Vec::new();
        for (name, text) in texts.iter().filter(|_| !findings.is_empty()) {
            let words = Words::of(&text.blind().sentences);
            let count = |marks: &[bool]| marks.iter().filter(|&&is_marked| is_marked).count();
            let mut in_any = vec![false; words.count()];
            let mut counts = Vec::new();
            for (file, passages, list, sources) in &findings {
                let mut in_file = match sources.contains(name) {
                    true => words.found_in(list),
                    false => vec![false; words.count()],
                };
                passages.mark_protected(&words, &mut in_file);
                counts.push((count(&in_file), *file));
                in_any.iter_mut().zip(in_file).for_each(|(in_any, in_file)| *in_any |= in_file);
            }
            let Some((1.., file)) = counts.into_iter().max() else { continue };
            let shared =
                SharedText { text: name.to_string(), shared: count(&in_any), of: words.count() };
            if shared.shared as f64 >= NEARLY_ALL * shared.of as f64 {
                return Err(TrainingSetError::HoldsTestText {
                    file: file.clone(),
                    percent: shared.percent(),
                    text: shared.text,
                });
            }
            overlap.push(shared);
        }
        Ok(Self { documents, guard, overlap })
    }

    /// The words of all the documents.
    pub fn words(&self) -> Words {
        Words::of_sentences(self.documents.iter().flatten())
    }
}

impl SharedText {
    /// The shared words, in percent of the text's.
    pub fn percent(&self) -> f64 {
        100.0 * self.shared as f64 / self.of as f64
    }
}
