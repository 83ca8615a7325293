//! Passes annotated files through the guard, and keeps a record of what it found.

use serde::{Deserialize, Serialize};

use super::TrainingSetError;
use super::guard::{Guard, TestVocabulary, WordSet, Words};
use crate::corpus::{Document, Sentence};

/// Sentences that were kept out of training because they overlap test or training text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    /// The file's name.
    pub file: String,
    /// How many sentences were left out.
    pub removed: usize,
    /// How many it has.
    pub of: usize,
}

/// The test texts of one or more tasks, as passages and as vocabulary.
#[derive(Clone, Debug, Default)]
pub(super) struct TestGuard {
    pub(super) passages: Guard,
    /// One for each task, since tasks may share a text.
    vocabularies: Vec<TestVocabulary>,
}

impl TestGuard {
    /// Adds a task's named texts.
    pub(super) fn protect(&mut self, texts: &[(&str, Document)]) {
        for (_, text) in texts {
            let tokens = Words::of_document(text);
            self.passages.protect(&tokens);
            // The words of a multiword token need not spell it, and they are what a model learns.
            let words = Words::of(&text.blind().sentences);
            if words != tokens {
                self.passages.protect(&words);
            }
        }
        self.vocabularies.push(TestVocabulary::of(texts));
    }

    /// The names of the test texts that a list of words was drawn from.
    pub(super) fn sources_of(&self, list: &WordSet) -> Vec<&str> {
        self.vocabularies.iter().flat_map(|vocabulary| vocabulary.sources_of(list)).collect()
    }
}

/// What the guard has found in the files so far.
#[derive(Debug, Default)]
pub(super) struct Screening {
    pub(super) removed: Vec<Removal>,
    /// The files with lists of words, which have no passages to search for.
    pub(super) unchecked: Vec<String>,
}

impl Screening {
    /// The sentences of a file that overlap neither a test text nor the text that `training` protects.
    /// Fails if what is left was drawn from a test text word by word.
    pub(super) fn admit(
        &mut self,
        file: &str,
        mut sentences: Vec<Sentence>,
        tests: &TestGuard,
        training: &Guard,
    ) -> Result<Vec<Sentence>, TrainingSetError> {
        let of = sentences.len();
        let mut words = Words::of_sentences(&sentences);
        let mut verdicts =
            tests.passages.admit(&words).into_iter().zip(training.overlapping(&words));
        sentences.retain(|_| verdicts.next() == Some((true, false)));
        if sentences.len() < of {
            self.removed.push(Removal { file: file.to_owned(), removed: of - sentences.len(), of });
            words = Words::of_sentences(&sentences);
        }
        for list in [words.distinct_listed(), words.distinct()] {
            if let Some(text) = tests.sources_of(&list).first() {
                let file = file.to_owned();
                return Err(TrainingSetError::DrawnFromTest { file, text: text.to_string() });
            }
        }
        if words.listed_count() > 0 {
            self.unchecked.push(file.to_owned());
        }
        Ok(sentences)
    }
}
