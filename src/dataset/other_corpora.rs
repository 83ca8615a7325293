//! Annotated text beside the task's own: users' files, and other corpora.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::conversion::converted;
use super::{DataError, DataSettings, Dataset, ManifestError};
use crate::corpus::{ConlluError, Document, Sentence, Task};
use crate::storage::{Digest, FileError, visible_files};

/// Data that a recipe names and that cannot be had.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TrainingSetError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error("it names the source {0:?}, which the manifest lacks or gives no `checksums`")]
    NoSource(String),
    #[error("{}: no file there ends in .conllu or .conllup; correct `data.extra`", .0.display())]
    NoExtraData(PathBuf),
    #[error("it withholds {0:?}, and no usable file has that in its name")]
    NothingWithheld(String),
    #[error("it is left with no {0} sentences; change `data.share` or `data.validation`")]
    NoSentences(&'static str),
    #[error(
        "it would be trained on part of the validation split; leave `data.share`, `data.validation` and `data.fold` at their defaults, or leave out --split"
    )]
    LearnsValidation,
    #[error(
        "it is left with no training sentences, since {0} holds test text of another task; take that task out of `data.kept_from`"
    )]
    AllOverlaps(String),
    #[error(
        "the training files hold {percent:.0}% of the test text {text}, the most in {file}, so a score would mean nothing; take that text out of them, or out of the test set"
    )]
    HoldsTestText { file: String, text: String, percent: f64 },
    #[error(
        "the words of {file} are drawn from the test text {text}, so a score would mean nothing; train without that file"
    )]
    DrawnFromTest { file: String, text: String },
    #[error(
        "{}: nothing of it is left to learn from, since it has no sentence beside test text and the task's own training text; take it out of `data.extra`", .0.display()
    )]
    NothingLeft(PathBuf),
}

impl Dataset {
    /// The digests of some of the manifest's sources.
    pub fn source_digests<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<BTreeMap<String, Digest>, TrainingSetError> {
        let digest = |name: &String| {
            let is_known = self.manifest.sources.contains_key(name);
            let list = is_known.then(|| self.manifest.checksums(name)).transpose()?.flatten();
            let list = list.ok_or_else(|| TrainingSetError::NoSource(name.clone()))?;
            Ok((name.clone(), list.digest()))
        };
        names.into_iter().map(digest).collect()
    }
}

/// An annotated file beside the task's own.
pub(crate) struct AnnotatedFile {
    pub(crate) name: String,
    /// As [`TrainingData::by_corpus`](crate::corpus::TrainingData::by_corpus) counts.
    pub(super) corpus: usize,
    /// The index of its path in `data.extra`, unless it is of a corpus.
    pub(super) entry: Option<usize>,
    pub(crate) sentences: Vec<Sentence>,
}

/// The files of `data.extra`, with paths from `folder`, and then those of each of `data.corpora`.
pub(crate) fn other_files(
    settings: &DataSettings,
    folder: &Path,
    dataset: &Dataset,
) -> Result<Vec<AnnotatedFile>, TrainingSetError> {
    let mut files = Vec::new();
    // Features help with the other labels, so they are read for a task without them too.
    let tasks = [&dataset.manifest.tasks[..], &[Task::Feats]].concat();
    for (entry, path) in settings.extra.iter().enumerate() {
        for path in conllu_files(&folder.join(path))? {
            let sentences = Document::open(&path)?.0.labelled(&tasks)?;
            let name = file_name(&path);
            files.push(AnnotatedFile { name, corpus: 0, entry: Some(entry), sentences });
        }
    }
    for (corpus, name) in (1..).zip(&settings.corpora) {
        let source = dataset.source(name)?;
        for file in source.files() {
            // A published corpus cannot be corrected, so a faulty line costs only its sentence.
            let mut salvage =
                Document::salvage_from(&source.path(file).to_string_lossy(), &*source.read(file)?);
            let sentences = converted(name, &salvage.document, dataset.manifest.conventions);
            if let Some(fault) = salvage.faults.pop().filter(|_| sentences.is_empty()) {
                return Err(fault.into());
            }
            let name = file_name(file.as_ref());
            files.push(AnnotatedFile { name, corpus, entry: None, sentences });
        }
    }
    files.iter_mut().for_each(|file| dataset.drop_uncounted_features(&mut file.sentences));
    Ok(files)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file itself, or those in and below a folder that are named as CoNLL-U.
fn conllu_files(path: &Path) -> Result<Vec<PathBuf>, TrainingSetError> {
    let is_conllu = |file: &Path| {
        let name = file_name(file).to_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        name.ends_with(".conllu") || name.ends_with(".conllup")
    };
    let mut files = visible_files(path)?;
    files.retain(|file| file == path || is_conllu(file));
    if files.is_empty() { Err(TrainingSetError::NoExtraData(path.to_owned())) } else { Ok(files) }
}
