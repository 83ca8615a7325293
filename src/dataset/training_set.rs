//! Gathers a recipe's annotated data, and keeps test and validation text out of it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem;
use std::path::Path;

use super::guard::{Fingerprint, Guard, RUN_WORDS, Words};
use super::other_corpora::{AnnotatedFile, file_name, other_files};
use super::screening::{Screening, TestGuard};
use super::{
    DataSettings, Dataset, GuardedDocuments, Manifest, Removal, SharedText, TrainingSetError,
};
use crate::corpus::{Sentence, Task, TrainingData};
use crate::storage::Digest;

/// All the labels that a model gets.
#[derive(Debug)]
pub struct TrainingSet {
    /// The sentences.
    pub data: TrainingData,
    /// What identifies them.
    pub digests: BTreeMap<String, Digest>,
    /// What the guard took out.
    pub removed: Vec<Removal>,
    /// The files that the guard could not check, since they hold lists of words.
    pub unchecked: Vec<String>,
    /// The test texts that the task's own training files overlap.
    pub overlap: Vec<SharedText>,
    /// The task's short sentences in their order, which the division into two parts has broken up.
    short_sentences: Vec<Sentence>,
}

impl TrainingSet {
    /// The task's documents and the other data that `settings` name, with paths from `folder`.
    pub fn assemble(
        settings: &DataSettings,
        folder: &Path,
        dataset: &Dataset,
        own: &GuardedDocuments,
    ) -> Result<Self, TrainingSetError> {
        if dataset.manifest.is_validation() && !settings.holds_out_the_validation_split() {
            return Err(TrainingSetError::LearnsValidation);
        }
        let dataset = &*dataset.whole_task();
        let mut digests = dataset.source_digests(&settings.corpora)?;
        let mut files = other_files(settings, folder, dataset)?;
        let mut tests = Cow::Borrowed(&own.guard);
        let mut other_tests = TestGuard::default();
        for other in other_tasks(settings, folder, dataset)? {
            let texts = other.all_blind()?;
            other_tests.protect(&texts);
            tests.to_mut().protect(&texts);
        }
        // Validation sentences are scattered, and many are shorter than a run. So other data is
        // checked against the whole documents that they come from.
        let mut training = Guard::default();
        for sentences in own.documents.iter().filter(|_| !files.is_empty()) {
            training.protect(&Words::of_sentences(sentences));
        }
        let mut screening = Screening::default();
        let mut admitted_by_entry = vec![0; settings.extra.len()];
        let mut take_admitted = |file: &mut AnnotatedFile, training: &Guard| {
            let sentences = mem::take(&mut file.sentences);
            let admitted = screening.admit(&file.name, sentences, &tests, training)?;
            if let Some(entry) = file.entry {
                admitted_by_entry[entry] += admitted.len();
            }
            Ok::<_, TrainingSetError>(admitted)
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
                withheld.entry(group).or_default().extend(take_admitted(file, &training)?);
            }
        }
        for group in &settings.withheld {
            let sentences = withheld.get(group).filter(|sentences| !sentences.is_empty());
            let sentences =
                sentences.ok_or_else(|| TrainingSetError::NothingWithheld(group.clone()))?;
            training.protect(&Words::of_sentences(sentences));
        }

        let mut overlapping = Vec::new();
        let mut of_own = Screening::default();
        for (entry, sentences) in dataset.manifest.training.iter().zip(&documents) {
            if !settings.kept_from.is_empty() {
                let admitted = of_own.admit(
                    &entry.file,
                    sentences.clone(),
                    &other_tests,
                    &Guard::default(),
                )?;
                overlapping.extend(left_out(sentences, &admitted).cloned());
            }
        }
        let is_short = |it: &&Sentence| it.len() < RUN_WORDS && !overlapping.contains(it);
        let short_sentences = documents.iter().flatten().filter(is_short).cloned().collect();
        let conventions = dataset.manifest.conventions;
        let mut data = TrainingData { withheld, conventions, ..settings.divide(documents) };
        // They go only now, so that the others are divided as for any other recipe.
        for part in [&mut data.train, &mut data.validation] {
            part.retain(|sentence| !overlapping.contains(sentence));
        }
        for file in &mut files {
            data.corpora.resize(file.corpus, data.train.len());
            data.train.extend(take_admitted(file, &training)?);
        }
        if let Some(entry) = admitted_by_entry.iter().position(|&admitted| admitted == 0) {
            return Err(TrainingSetError::NothingLeft(settings.extra[entry].clone()));
        }
        if data.train.is_empty() {
            return Err(match of_own.removed.pop() {
                Some(Removal { file, .. }) => TrainingSetError::AllOverlaps(file),
                None => TrainingSetError::NoSentences("training"),
            });
        }

        let removed = [screening.removed, of_own.removed].concat();
        let unchecked = [screening.unchecked, of_own.unchecked].concat();
        digests.insert("training".to_owned(), dataset.manifest.training_digest()?);
        // The files' digests tell neither which features count nor what the conventions are.
        let is_plain = conventions.is_default() && !dataset.manifest.tasks.contains(&Task::Feats);
        if !files.is_empty() || !removed.is_empty() || !is_plain {
            digests.insert("sentences".to_owned(), Digest::of_json(&data));
        }
        Ok(Self {
            data,
            digests,
            removed,
            unchecked,
            overlap: own.overlap.clone(),
            short_sentences,
        })
    }

    /// The fingerprint of the sentences that a model learns from or is selected on.
    pub fn fingerprint(&self) -> Fingerprint {
        let TrainingData { train, validation, .. } = &self.data;
        let mut fingerprint = Fingerprint::of(&Words::of_sentences(train.iter().chain(validation)));
        fingerprint.add_short_sentences(&Words::of_sentences(&self.short_sentences));
        fingerprint
    }
}

/// The tasks of `data.kept_from`, other than the one that the model is trained for.
fn other_tasks(
    settings: &DataSettings,
    folder: &Path,
    dataset: &Dataset,
) -> Result<Vec<Dataset>, TrainingSetError> {
    let mut tasks = Vec::new();
    for name in &settings.kept_from {
        let is_built_in = Manifest::BUILT_IN.contains(&&**name);
        let manifest = Manifest::find(&if is_built_in { name.into() } else { folder.join(name) })?;
        if manifest.gold_digest()? != dataset.manifest.gold_digest()? {
            tasks.push(Dataset { manifest, fetcher: dataset.fetcher.clone() });
        }
    }
    Ok(tasks)
}

/// The sentences of `all` that a part of it, in the same order, lacks.
fn left_out<'a>(all: &'a [Sentence], part: &[Sentence]) -> impl Iterator<Item = &'a Sentence> {
    let mut part = part.iter().peekable();
    all.iter().filter(move |sentence| part.next_if_eq(sentence).is_none())
}
