//! One stored run, on disk or in the binary.

use std::fs;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::Path;
use std::slice;

use flate2::read::GzDecoder;

use super::contents::{PARSES, RECORD, find_conllu, labels_file};
use super::{Parses, Predictions, Record, StoreError, labels};
use crate::corpus::BlindText;
use crate::storage::{At, Folder, Lock, write_atomically};

/// A record of a thousand draws on EvaLatin has about 2 MB.
const MAX_RECORD_BYTES: u64 = 16_000_000;

/// Ten-best lists for EvaLatin's 82,000 words have under 10 MB once decompressed.
const MAX_LABEL_BYTES: u64 = 128_000_000;

/// A stored run of a system. Its labels are read on demand.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The system's name.
    pub name: String,
    /// The counts and the provenance.
    pub record: Record,
    folder: Folder,
}

impl Submission {
    /// Whether a folder holds a stored submission, as opposed to CoNLL-U files.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(RECORD).is_file()
    }

    /// Fails if a folder holds both a stored submission and CoNLL-U, since either could be meant.
    pub fn check_unambiguous(folder: &Path) -> Result<(), StoreError> {
        let conllu = if Self::is_in(folder) { find_conllu(folder)? } else { None };
        conllu.map_or(Ok(()), |file| Err(StoreError::Ambiguous { folder: folder.into(), file }))
    }

    /// The submission in a folder, named after it.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
        Self::load(&name, Folder::Disk(folder.to_owned()))
    }

    pub(super) fn load(name: &str, folder: Folder) -> Result<Self, StoreError> {
        if let Folder::Disk(path) = &folder {
            Self::check_unambiguous(path)?;
        }
        check_size(&folder, RECORD, MAX_RECORD_BYTES)?;
        let path = folder.path(RECORD);
        let record: Record = serde_json::from_str(&folder.read_text(RECORD)?).at(&path)?;
        if record.draws.is_empty() {
            return Err(StoreError::Damaged { path, cause: "it has no counts".into() });
        }
        Ok(Self { name: name.to_owned(), record, folder })
    }

    /// Its folder on disk. A built-in run has none.
    pub fn folder(&self) -> Option<&Path> {
        match &self.folder {
            Folder::Disk(path) => Some(path),
            Folder::BuiltIn(_) => None,
        }
    }

    /// The name of its folder. The first of several seeds is stored as `sdc`, and shown as `sdc+seed=1`.
    pub fn stored_name(&self) -> String {
        let record = self.folder.path(RECORD);
        let folder = record.parent().and_then(Path::file_name);
        folder.map_or(self.name.clone(), |name| name.to_string_lossy().into_owned())
    }

    /// Writes its record, which has been changed, over the one on disk.
    pub(super) fn rewrite_record(&self) -> Result<(), StoreError> {
        let Some(folder) = self.folder() else { return Ok(()) };
        let _lock = Lock::acquire(folder, || ())?;
        let json = serde_json::to_string_pretty(&self.record).at(folder)? + "\n";
        Ok(write_atomically(&folder.join(RECORD), |partial| fs::write(partial, json))?)
    }

    /// The predictions of one draw, from 0, for a text that the submission was run on.
    pub fn predictions(&self, draw: usize, text: &BlindText) -> Result<Predictions, StoreError> {
        Ok(self.predictions_for(draw, slice::from_ref(text))?.remove(0))
    }

    /// As [`predictions`](Self::predictions), for several texts at one reading.
    pub fn predictions_for(
        &self,
        draw: usize,
        texts: &[BlindText],
    ) -> Result<Vec<Predictions>, StoreError> {
        self.best_predictions(draw, texts, NonZeroUsize::MAX)
    }

    /// As [`predictions_for`](Self::predictions_for), with only each word's best `n_best` hypotheses,
    /// which is quicker.
    pub fn best_predictions<'a>(
        &self,
        draw: usize,
        texts: impl IntoIterator<Item = &'a BlindText>,
        n_best: NonZeroUsize,
    ) -> Result<Vec<Predictions>, StoreError> {
        let file = labels_file(draw);
        let contents = self.decompress(&file)?;
        let words = self.record.texts.iter().fold(0, |sum, text| text.words.saturating_add(sum));
        let lines = Vec::from_iter(contents.split_terminator('\n').take(words));
        let of_text = |text: &BlindText| {
            let first = self.first_line(text)?;
            let mut words = Vec::with_capacity(text.sentences.iter().map(Vec::len).sum());
            for (offset, form) in text.forms().enumerate() {
                let index = first.saturating_add(offset);
                let line = lines.get(index).ok_or_else(|| self.damaged(&file, "it ends early"))?;
                let malformed = || self.damaged(&file, format!("line {} is malformed", index + 1));
                words.push(labels::decode(form, line, n_best).ok_or_else(malformed)?);
            }
            Ok(Predictions(words))
        };
        texts.into_iter().map(of_text).collect()
    }

    /// The trees that it gave each text, if it is a parser's run.
    pub fn parses(&self) -> Result<Parses, StoreError> {
        if !self.record.scorecard().scores_trees() {
            return Ok(Parses::default());
        }
        serde_json::from_str(&self.decompress(PARSES)?).map_err(|cause| self.damaged(PARSES, cause))
    }

    fn decompress(&self, file: &str) -> Result<String, StoreError> {
        check_size(&self.folder, file, MAX_LABEL_BYTES)?;
        let compressed = self.folder.read(file)?;
        let mut decoder = GzDecoder::new(&*compressed).take(MAX_LABEL_BYTES + 1);
        let contents = io::read_to_string(&mut decoder);
        if decoder.limit() == 0 {
            let path = self.folder.path(file);
            return Err(StoreError::TooLarge { path, limit: MAX_LABEL_BYTES });
        }
        contents.map_err(|cause| self.damaged(file, cause))
    }

    /// Where a text starts in a predictions file, from 0.
    fn first_line(&self, text: &BlindText) -> Result<usize, StoreError> {
        let forms = text.digest();
        let texts = &self.record.texts;
        let position = texts.iter().position(|stored| stored.forms == forms);
        let position =
            position.ok_or_else(|| StoreError::OtherText { system: self.name.clone() })?;
        Ok(texts[..position].iter().fold(0, |sum, stored| sum.saturating_add(stored.words)))
    }

    fn damaged(&self, file: &str, cause: impl ToString) -> StoreError {
        StoreError::Damaged { path: self.folder.path(file), cause: cause.to_string() }
    }
}

fn check_size(folder: &Folder, file: &str, limit: u64) -> Result<(), StoreError> {
    let path = folder.path(file);
    match folder {
        Folder::Disk(_) if path.metadata().at(&path)?.len() > limit => {
            Err(StoreError::TooLarge { path, limit })
        }
        _ => Ok(()),
    }
}
