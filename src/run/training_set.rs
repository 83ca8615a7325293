//! Gathers a recipe's annotated data, and keeps test and validation text out of it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::RunError;
use crate::analysis::RunIndex;
use crate::corpus::{BlindText, Document, Sentence, TrainingData};
use crate::recipe::Recipe;
use crate::storage::{Digest, visible_files};
use crate::submission::Removal;
use crate::task::Dataset;

/// An extra file with more of its words in protected runs than this is taken for another edition of
/// a protected work, and left out whole. Its variant readings would let sentences slip through.
const SAME_WORK: f64 = 0.02;

#[derive(Debug)]
pub(super) struct TrainingSet {
    pub(super) data: TrainingData,
    /// The validation sentences, as one text without labels.
    pub(super) held_out: Arc<[BlindText]>,
    /// Identifies the sentences.
    pub(super) digests: BTreeMap<String, Digest>,
    pub(super) removed: Vec<Removal>,
}

/// The task's own training documents, after the leak check.
#[derive(Debug)]
pub(super) struct Sources {
    documents: Vec<Vec<Sentence>>,
    test_texts: RunIndex,
    removed: Vec<Removal>,
}

impl Sources {
    pub(super) fn read(dataset: &Dataset) -> Result<Self, RunError> {
        let (mut test_texts, mut documents, mut removed) = (RunIndex::default(), vec![], vec![]);
        for (_, text) in dataset.all_blind()? {
            test_texts.add(text.all_tokens().map(|token| token.form));
        }
        for (entry, sentences) in dataset.manifest.training.iter().zip(dataset.training()?) {
            let is_kept = overlaps(&test_texts, &sentences).into_iter().map(|words| words == 0);
            documents.push(keep(&entry.file, sentences, is_kept, &mut removed));
        }
        Ok(Self { documents, test_texts, removed })
    }
}

impl TrainingSet {
    pub(super) fn assemble(
        recipe: &Recipe,
        dataset: &Dataset,
        sources: &Sources,
    ) -> Result<Self, RunError> {
        let (settings, files) = (&recipe.settings, extra_files(recipe)?);
        let (mut protected, mut removed) =
            (Cow::Borrowed(&sources.test_texts), sources.removed.clone());
        // Validation sentences are scattered, and many are shorter than a run. So extra data is
        // checked against the whole documents that they come from.
        for sentences in sources.documents.iter().filter(|_| !files.is_empty()) {
            protected.to_mut().add(forms(sentences));
        }
        let mut data = settings.data.divide(sources.documents.clone());
        for file in &files {
            let sentences = Document::open(file)?.0.labelled()?;
            let overlaps = overlaps(&protected, &sentences);
            let is_other_work = overlaps.iter().sum::<usize>() as f64
                <= SAME_WORK * forms(&sentences).count() as f64;
            let is_kept = overlaps.iter().map(|&words| is_other_work && words == 0);
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            data.train.extend(keep(&name, sentences, is_kept, &mut removed));
        }

        for Removal { file, removed, of } in &removed {
            let line = format!(
                "{}: left out {removed} of the {of} sentences of {file}, which overlaps test or validation text",
                recipe.name
            );
            dataset.fetcher.progress.say(line);
        }
        if data.train.is_empty() {
            return Err(RunError::NoSentences { recipe: recipe.name.clone(), part: "training" });
        }
        let mut digests =
            BTreeMap::from([("training".to_owned(), dataset.manifest.training_digest()?)]);
        if !files.is_empty() || !removed.is_empty() {
            digests.insert("sentences".to_owned(), Digest::of_json(&data));
        }
        Ok(Self { held_out: Arc::new([BlindText::of(&data.validation)]), data, digests, removed })
    }
}

/// Filters a file's sentences, and notes in `removed` how many it lost.
fn keep(
    file: &str,
    mut sentences: Vec<Sentence>,
    mut is_kept: impl Iterator<Item = bool>,
    removed: &mut Vec<Removal>,
) -> Vec<Sentence> {
    let of = sentences.len();
    sentences.retain(|_| is_kept.next() == Some(true));
    if sentences.len() < of {
        removed.push(Removal { file: file.to_owned(), removed: of - sentences.len(), of });
    }
    sentences
}

fn forms(sentences: &[Sentence]) -> impl Iterator<Item = &str> {
    sentences.iter().flatten().map(|word| word.form.as_str())
}

/// For each sentence, how many of its words lie in a protected run.
fn overlaps(protected: &RunIndex, sentences: &[Sentence]) -> Vec<usize> {
    let mut covered = protected.cover(forms(sentences)).into_iter();
    sentences
        .iter()
        .map(|sentence| covered.by_ref().take(sentence.len()).filter(|&is| is).count())
        .collect()
}

fn extra_files(recipe: &Recipe) -> Result<Vec<PathBuf>, RunError> {
    let mut all = Vec::new();
    for path in recipe.settings.data.extra.iter().map(|path| recipe.folder.join(path)) {
        let mut files = visible_files(&path)?;
        files.retain(|file| {
            *file == path || file.extension().is_some_and(|end| end == "conllu" || end == "conllup")
        });
        if files.is_empty() {
            return Err(RunError::NoExtraData(path));
        }
        all.extend(files);
    }
    Ok(all)
}
