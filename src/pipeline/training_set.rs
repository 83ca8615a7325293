//! Gathers a recipe's annotated data, and keeps test and validation text out of it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::RunError;
use super::other_corpora::converted;
use crate::analysis::RunIndex;
use crate::corpus::{BlindText, Document, Sentence, TrainingData};
use crate::dataset::{Dataset, Manifest};
use crate::recipe::Recipe;
use crate::storage::{Digest, visible_files};
use crate::submission::Removal;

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
        let settings = &recipe.settings.data;
        let mut digests = source_digests(recipe, &dataset.manifest, &settings.corpora)?;
        let (mut files, mut removed) = (other_files(recipe, dataset)?, sources.removed.clone());
        let mut protected = Cow::Borrowed(&sources.test_texts);
        // Validation sentences are scattered, and many are shorter than a run. So other data is
        // checked against the whole documents that they come from.
        for sentences in sources.documents.iter().filter(|_| !files.is_empty()) {
            protected.to_mut().add(forms(sentences));
        }

        let group_of =
            |name: &str| settings.withheld.iter().find(|&group| name.contains(group)).cloned();
        let (mut documents, mut withheld) =
            (sources.documents.clone(), BTreeMap::<_, Vec<_>>::new());
        for (entry, sentences) in dataset.manifest.training.iter().zip(&mut documents) {
            if let Some(group) = group_of(&file_name(entry.file.as_ref())) {
                withheld.entry(group).or_default().append(sentences);
            }
        }
        for file in &mut files {
            if let Some(group) = group_of(&file.name) {
                withheld
                    .entry(group)
                    .or_default()
                    .extend(file.take_unprotected(&protected, &mut removed));
            }
        }
        for group in &settings.withheld {
            let nothing =
                || RunError::NothingWithheld { recipe: recipe.name.clone(), group: group.clone() };
            protected
                .to_mut()
                .add(forms(withheld.get(group).filter(|all| !all.is_empty()).ok_or_else(nothing)?));
        }

        let mut data = TrainingData { withheld, ..settings.divide(documents) };
        for file in &mut files {
            data.corpora.resize(file.corpus, data.train.len());
            data.train.extend(file.take_unprotected(&protected, &mut removed));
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
        digests.insert("training".to_owned(), dataset.manifest.training_digest()?);
        if !files.is_empty() || !removed.is_empty() {
            digests.insert("sentences".to_owned(), Digest::of_json(&data));
        }
        Ok(Self { held_out: Arc::new([BlindText::of(&data.validation)]), data, digests, removed })
    }
}

/// An annotated file beside the task's own.
struct OtherFile {
    name: String,
    /// As [`TrainingData::by_corpus`] counts.
    corpus: usize,
    sentences: Vec<Sentence>,
}

impl OtherFile {
    /// Empties it, and returns the sentences that pass the leak check.
    fn take_unprotected(
        &mut self,
        protected: &RunIndex,
        removed: &mut Vec<Removal>,
    ) -> Vec<Sentence> {
        let sentences = mem::take(&mut self.sentences);
        let overlaps = overlaps(protected, &sentences);
        let is_other_work =
            overlaps.iter().sum::<usize>() as f64 <= SAME_WORK * forms(&sentences).count() as f64;
        keep(
            &self.name,
            sentences,
            overlaps.iter().map(|&words| is_other_work && words == 0),
            removed,
        )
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

/// The digests of some of the manifest's sources, which a recipe names.
pub(super) fn source_digests<'a>(
    recipe: &Recipe,
    manifest: &Manifest,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<BTreeMap<String, Digest>, RunError> {
    let digest = |name: &String| {
        let list = manifest
            .sources
            .contains_key(name)
            .then(|| manifest.checksums(name))
            .transpose()?
            .flatten();
        let unknown = || RunError::NoSource { recipe: recipe.name.clone(), name: name.clone() };
        Ok((name.clone(), list.ok_or_else(unknown)?.digest()))
    };
    names.into_iter().map(digest).collect()
}

/// The files of `data.extra`, and then those of each of `data.corpora`.
fn other_files(recipe: &Recipe, dataset: &Dataset) -> Result<Vec<OtherFile>, RunError> {
    let mut files = Vec::new();
    for path in extra_files(recipe)? {
        files.push(OtherFile {
            name: file_name(&path),
            corpus: 0,
            sentences: Document::open(&path)?.0.labelled()?,
        });
    }
    for (corpus, source) in (1..).zip(&recipe.settings.data.corpora) {
        let source = dataset.source(source)?;
        for file in source.files() {
            // A published corpus cannot be corrected, so a faulty line costs only its sentence.
            let mut salvage =
                Document::salvage_from(&source.path(file).to_string_lossy(), &*source.read(file)?);
            let sentences = converted(&salvage.document);
            if let Some(fault) = salvage.faults.pop().filter(|_| sentences.is_empty()) {
                return Err(fault.into());
            }
            files.push(OtherFile { name: file_name(file.as_ref()), corpus, sentences });
        }
    }
    Ok(files)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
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
