//! Reads a task's texts from its sources, checked against the manifest.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;

use zip::ZipArchive;

use super::source::split_member;
use super::{
    Checksums, DownloadError, Erratum, FetchError, Fetcher, Manifest, ManifestError, Origin,
    Source, Text, TrainingFile,
};
use crate::corpus::{ConlluError, Document, Sentence, Task};
use crate::parallel;
use crate::storage::{At, Bounded, Digest, FileError, Folder, MAX_SOURCE_FILE_BYTES};

/// A task's data, fetched on first use and checked against the manifest at each reading.
#[derive(Clone, Debug)]
pub struct Dataset {
    /// The task.
    pub manifest: Manifest,
    /// Where its sources come from.
    pub fetcher: Fetcher,
}

/// Data that cannot be had or cannot be trusted.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum DataError {
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Fetch(#[from] FetchError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error("{} does not have the manifest's checksum; restore it, or if it is in the cache, delete its source's folder there to fetch it again", .0.display())]
    Altered(PathBuf),
    #[error("{}:{}: the line does not hold {:?}; correct the erratum in the manifest", path.display(), erratum.line, erratum.replace)]
    StaleErratum { path: PathBuf, erratum: Erratum },
}

impl DataError {
    /// Whether the data is missing only because there is neither a mirror nor a network.
    pub fn is_offline(&self) -> bool {
        matches!(self, Self::Fetch(FetchError::Download(DownloadError::Offline { .. })))
    }
}

impl Dataset {
    /// The files of a source that the manifest names, fetched if need be.
    pub fn source(&self, name: &str) -> Result<SourceFiles<'_>, DataError> {
        let source = &self.manifest.sources[name];
        let checksums = self.manifest.checksums(name)?;
        let folder = match (&source.from, &checksums) {
            (Origin::Archive(_) | Origin::Files(_), Some(checksums)) => {
                Folder::Disk(self.fetcher.fetch(name, source, checksums)?)
            }
            _ => self.manifest.home().clone(),
        };
        Ok(SourceFiles { source, folder, checksums })
    }

    /// Fetches each raw corpus that is not in the cache.
    pub fn fetch_raw(&self) -> Result<(), DataError> {
        self.manifest.raw.iter().try_for_each(|raw| self.source(&raw.source).map(drop))
    }

    /// A test text with its gold labels in the manifest's tasks. For scoring only.
    pub fn gold(&self, text: &Text) -> Result<Document, DataError> {
        let gold = self.text_file(text.gold_file()?)?;
        Ok(self.manifest.scoring.without_labels_beyond(&self.manifest.tasks, gold))
    }

    /// Each test text's name and gold document.
    pub fn all_gold(&self) -> Result<Vec<(&str, Document)>, DataError> {
        self.manifest.texts().map(|text| Ok((&*text.name, self.gold(text)?))).collect()
    }

    /// Each test text's name and blind document.
    pub fn all_blind(&self) -> Result<Vec<(&str, Document)>, DataError> {
        self.manifest.texts().map(|text| Ok((&*text.name, self.blind(text)?))).collect()
    }

    /// A test text without labels.
    pub fn blind(&self, text: &Text) -> Result<Document, DataError> {
        let document = self.text_file(text.input_file()?)?;
        Ok(document.only(&[]))
    }

    /// A test text as systems are given it. A task that scores only trees gives them the lemmas,
    /// tags and features, and any other task the forms alone.
    pub fn system_input(&self, text: &Text) -> Result<Document, DataError> {
        if !self.manifest.scoring.scores_only_trees() {
            return self.blind(text);
        }
        Ok(self.text_file(text.input_file()?)?.without_trees())
    }

    /// A file of a text that is scored. The validation split has no file of its own.
    fn text_file(&self, file: &str) -> Result<Document, DataError> {
        if self.manifest.is_validation() {
            self.validation_text()
        } else {
            self.annotated(file, &[])
        }
    }

    /// The sentences of each training file, with its errata applied. The training set of a
    /// validation split lacks that split's sentences.
    pub fn training(&self) -> Result<Vec<Vec<Sentence>>, DataError> {
        let labelled = |document: Document| {
            let mut sentences = document.labelled(&self.manifest.tasks)?;
            self.drop_uncounted_features(&mut sentences);
            Ok(sentences)
        };
        if self.manifest.is_validation() {
            return self.divided_files()?.into_iter().map(|file| labelled(file.train)).collect();
        }
        let read = |entry: &TrainingFile| labelled(self.annotated(&entry.file, &entry.errata)?);
        // Fetching comes first, so that the threads do not each start a download.
        self.source(&self.manifest.annotated)?;
        parallel::map(self.manifest.training.iter().collect(), read).into_iter().collect()
    }

    /// In a task with features, a system learns and is validated on those that count.
    pub(super) fn drop_uncounted_features(&self, sentences: &mut [Sentence]) {
        let scoring = &self.manifest.scoring;
        for word in sentences.iter_mut().flatten().filter(|_| !scoring.features.is_empty()) {
            if let Some(counted) = word.labels.get(Task::Feats).map(|all| scoring.counted(all)) {
                word.labels.set(Task::Feats, Some(&counted));
            }
        }
    }

    pub(super) fn annotated(&self, file: &str, errata: &[Erratum]) -> Result<Document, DataError> {
        let files = self.source(&self.manifest.annotated)?;
        let path = files.path(file);
        let mut bytes = files.read(file)?;
        for erratum in errata {
            let text = io::read_to_string(&*bytes).at(&path)?;
            let stale = || DataError::StaleErratum { path: path.clone(), erratum: erratum.clone() };
            bytes = repair(&text, erratum).ok_or_else(stale)?.into_bytes().into();
        }
        Ok(Document::read(&path.display().to_string(), &*bytes)?.0)
    }
}

fn repair(text: &str, erratum: &Erratum) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let line = lines.get_mut(erratum.line.checked_sub(1)?)?;
    let (before, after) = line.split_once(&erratum.replace)?;
    let repaired = [before, &erratum.with, after].concat();
    *line = &repaired;
    Some(lines.concat())
}

/// The files of one source, ready to read.
#[derive(Debug)]
pub struct SourceFiles<'a> {
    source: &'a Source,
    folder: Folder,
    checksums: Option<Checksums>,
}

impl SourceFiles<'_> {
    /// The listed files, sorted by path.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.checksums.iter().flat_map(Checksums::files)
    }

    /// How messages name a file.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path(&self.locate(file))
    }

    /// The contents of a file, which must have its listed checksum, or of a member of such a zip.
    pub fn read(&self, path: &str) -> Result<Cow<'static, [u8]>, DataError> {
        let (file, member) = split_member(path);
        let bytes = self.read_listed(file)?;
        let Some(member) = member else { return Ok(bytes) };
        let mut archive =
            ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::other).at(self.path(file))?;
        let packed = archive.by_name(member).map_err(io::Error::other).at(self.path(path))?;
        let mut contents = Vec::new();
        Bounded::new(packed, MAX_SOURCE_FILE_BYTES)
            .read_to_end(&mut contents)
            .at(self.path(path))?;
        Ok(contents.into())
    }

    fn read_listed(&self, file: &str) -> Result<Cow<'static, [u8]>, DataError> {
        let bytes = self.folder.read(&self.locate(file))?;
        match &self.checksums {
            Some(list) if list.get(file) != Some(&Digest::of(&bytes)) => {
                Err(DataError::Altered(self.path(file)))
            }
            _ => Ok(bytes),
        }
    }

    fn locate(&self, file: &str) -> String {
        match &self.source.from {
            Origin::Folder(folder) => self.source.inside(folder, file),
            Origin::Archive(_) | Origin::Files(_) => file.to_owned(),
        }
    }
}
