//! Gathers a recipe's annotated data, and keeps test and validation text out of it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::guard::{Fingerprint, Guard, Words};
use super::other_corpora::{AnnotatedFile, file_name, other_files};
use super::{DataSettings, Dataset, Manifest, TrainingSetError};
use crate::corpus::{Sentence, Task, TrainingData};
use crate::storage::Digest;

/// Sentences that were kept out of training because they overlap test or validation text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removal {
    /// The file's name.
    pub file: String,
    /// How many sentences were left out.
    pub removed: usize,
    /// How many it has.
    pub of: usize,
}

/// The task's own training documents, past the guard of its test texts.
#[derive(Debug)]
pub struct GuardedDocuments {
    documents: Vec<Vec<Sentence>>,
    guard: Guard,
    removed: Vec<Removal>,
}

impl GuardedDocuments {
    /// Of the test texts, only the forms are read.
    pub fn read(dataset: &Dataset) -> Result<Self, TrainingSetError> {
        let mut guard = Guard::default();
        protect_test_texts(&mut guard, dataset)?;
        let mut documents = Vec::new();
        let mut removed = Vec::new();
        for (entry, sentences) in dataset.manifest.training.iter().zip(dataset.training()?) {
            documents.push(admit(&guard, &entry.file, sentences, &mut removed));
        }
        Ok(Self { documents, guard, removed })
    }
}

/// All the labels that a model gets.
#[derive(Debug)]
pub struct TrainingSet {
    /// The sentences.
    pub data: TrainingData,
    /// What identifies them.
    pub digests: BTreeMap<String, Digest>,
    /// What the guard took out.
    pub removed: Vec<Removal>,
}

impl TrainingSet {
    /// The task's documents and the other data that `settings` name, with paths from `folder`.
    pub fn assemble(
        settings: &DataSettings,
        folder: &Path,
        dataset: &Dataset,
        own: &GuardedDocuments,
    ) -> Result<Self, TrainingSetError> {
        let mut digests = dataset.source_digests(&settings.corpora)?;
        let mut files = other_files(settings, folder, dataset)?;
        let mut removed = own.removed.clone();
        let mut guard = Cow::Borrowed(&own.guard);
        let mut of_other_tasks = Guard::default();
        for name in &settings.kept_from {
            let is_built_in = Manifest::BUILT_IN.contains(&&**name);
            let path = if is_built_in { name.into() } else { folder.join(name) };
            let other =
                Dataset { manifest: Manifest::find(&path)?, fetcher: dataset.fetcher.clone() };
            protect_test_texts(&mut of_other_tasks, &other)?;
            protect_test_texts(guard.to_mut(), &other)?;
        }
        // Validation sentences are scattered, and many are shorter than a run. So other data is
        // checked against the whole documents that they come from.
        for sentences in own.documents.iter().filter(|_| !files.is_empty()) {
            guard.to_mut().protect(&Words::of_sentences(sentences));
        }
        let mut take_admitted = |file: &mut AnnotatedFile, guard: &Guard| {
            admit(guard, &file.name, mem::take(&mut file.sentences), &mut removed)
        };

        let group_of =
            |name: &str| settings.withheld.iter().find(|&group| name.contains(group)).cloned();
        let mut documents = own.documents.clone();
        let mut withheld = BTreeMap::<_, Vec<_>>::new();
        for (entry, sentences) in dataset.manifest.training.iter().zip(&mut documents) {
            if let Some(group) = group_of(&file_name(entry.file.as_ref())) {
                withheld.entry(group).or_default().append(sentences);
            }
        }
        for file in &mut files {
            if let Some(group) = group_of(&file.name) {
                withheld.entry(group).or_default().extend(take_admitted(file, &guard));
            }
        }
        for group in &settings.withheld {
            let sentences = withheld.get(group).filter(|sentences| !sentences.is_empty());
            let sentences =
                sentences.ok_or_else(|| TrainingSetError::NothingWithheld(group.clone()))?;
            guard.to_mut().protect(&Words::of_sentences(sentences));
        }

        let mut overlapping = Vec::new();
        let mut of_own = Vec::new();
        for (entry, sentences) in dataset.manifest.training.iter().zip(&documents) {
            if !settings.kept_from.is_empty() {
                let admitted = admit(&of_other_tasks, &entry.file, sentences.clone(), &mut of_own);
                overlapping.extend(left_out(sentences, &admitted).cloned());
            }
        }
        let conventions = dataset.manifest.conventions;
        let mut data = TrainingData { withheld, conventions, ..settings.divide(documents) };
        // They go only now, so that the others are divided as for any other recipe.
        for part in [&mut data.train, &mut data.validation] {
            part.retain(|sentence| !overlapping.contains(sentence));
        }
        for file in &mut files {
            data.corpora.resize(file.corpus, data.train.len());
            data.train.extend(take_admitted(file, &guard));
        }
        removed.extend(of_own);
        if data.train.is_empty() {
            return Err(match removed.pop() {
                Some(Removal { file, .. }) => TrainingSetError::AllOverlaps(file),
                None => TrainingSetError::NoSentences("training"),
            });
        }
        digests.insert("training".to_owned(), dataset.manifest.training_digest()?);
        // The files' digests tell neither which features count nor what the conventions are.
        let is_plain = conventions.is_default() && !dataset.manifest.tasks.contains(&Task::Feats);
        if !files.is_empty() || !removed.is_empty() || !is_plain {
            digests.insert("sentences".to_owned(), Digest::of_json(&data));
        }
        Ok(Self { data, digests, removed })
    }

    /// The fingerprint of the sentences that a model learns from or is selected on.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&Words::of_sentences(self.data.train.iter().chain(&self.data.validation)))
    }
}

/// The sentences of a file that pass the guard. `removed` notes how many did not.
fn admit(
    guard: &Guard,
    file: &str,
    mut sentences: Vec<Sentence>,
    removed: &mut Vec<Removal>,
) -> Vec<Sentence> {
    let of = sentences.len();
    let mut is_admitted = guard.admit(&Words::of_sentences(&sentences)).into_iter();
    sentences.retain(|_| is_admitted.next() == Some(true));
    if sentences.len() < of {
        removed.push(Removal { file: file.to_owned(), removed: of - sentences.len(), of });
    }
    sentences
}

/// The sentences of `all` that a part of it, in the same order, lacks.
fn left_out<'a>(all: &'a [Sentence], part: &[Sentence]) -> impl Iterator<Item = &'a Sentence> {
    let mut part = part.iter().peekable();
    all.iter().filter(move |sentence| part.next_if_eq(sentence).is_none())
}

fn protect_test_texts(guard: &mut Guard, dataset: &Dataset) -> Result<(), TrainingSetError> {
    for (_, text) in dataset.all_blind()? {
        guard.protect(&Words::of_document(&text));
        // The words of a multiword token need not spell it, and they are what a model learns.
        guard.protect(&Words::of(&text.blind().sentences));
    }
    Ok(())
}
