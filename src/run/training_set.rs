//! Gathers a recipe's annotated data, and keeps test and validation text out of it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::RunError;
use crate::analysis::RunIndex;
use crate::corpus::{Document, Sentence, TrainingData};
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
    /// Identifies the sentences.
    pub(super) digests: BTreeMap<String, Digest>,
    pub(super) removed: Vec<Removal>,
}

impl TrainingSet {
    pub(super) fn assemble(recipe: &Recipe, dataset: &Dataset) -> Result<Self, RunError> {
        let settings = &recipe.settings;
        let mut protected = RunIndex::default();
        for (_, text) in dataset.all_blind()? {
            protected.add(text.all_tokens().map(|token| token.form));
        }
        let mut removed = Vec::new();
        let mut keep = |file: &str, sentences: Vec<Sentence>, is_kept: Vec<bool>| {
            let of = sentences.len();
            let kept: Vec<_> = sentences
                .into_iter()
                .zip(is_kept)
                .filter_map(|(sentence, kept)| kept.then_some(sentence))
                .collect();
            if kept.len() < of {
                removed.push(Removal { file: file.to_owned(), removed: of - kept.len(), of });
            }
            kept
        };

        let mut documents = Vec::new();
        for (entry, sentences) in dataset.manifest.training.iter().zip(dataset.training()?) {
            let is_kept =
                overlaps(&protected, &sentences).iter().map(|&words| words == 0).collect();
            documents.push(keep(&entry.file, sentences, is_kept));
        }
        // Validation sentences are scattered, and many are shorter than a run. So extra data is
        // checked against the whole documents that they come from.
        let files = extra_files(recipe)?;
        for sentences in documents.iter().filter(|_| !files.is_empty()) {
            protected.add(forms(sentences));
        }
        let mut data = TrainingData::divide(
            documents,
            settings.data.share.get(),
            settings.data.validation.get(),
        );
        for file in &files {
            let sentences = Document::open(file)?.0.labelled()?;
            let overlaps = overlaps(&protected, &sentences);
            let is_other_work = overlaps.iter().sum::<usize>() as f64
                <= SAME_WORK * forms(&sentences).count() as f64;
            let is_kept = overlaps.iter().map(|&words| is_other_work && words == 0).collect();
            data.train.extend(keep(
                &file.file_name().unwrap_or_default().to_string_lossy(),
                sentences,
                is_kept,
            ));
        }

        for Removal { file, removed, of } in &removed {
            let line = format!(
                "{}: left out {removed} of the {of} sentences of {file}, which overlaps test or validation text",
                recipe.name
            );
            dataset.fetcher.progress.say(line);
        }
        let lacks = |part| Err(RunError::NoSentences { recipe: recipe.name.clone(), part });
        if data.train.is_empty() {
            return lacks("training");
        } else if data.validation.is_empty() && settings.architecture.needs_libtorch() {
            return lacks("validation");
        }
        let mut digests =
            BTreeMap::from([("training".to_owned(), dataset.manifest.training_digest()?)]);
        if !files.is_empty() || !removed.is_empty() {
            digests.insert("sentences".to_owned(), Digest::of_json(&data));
        }
        Ok(Self { data, digests, removed })
    }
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
