//! Paths of the task's files, for other programs to read.

use std::fs;
use std::path::{Path, PathBuf};

use super::validation::{DividedFile, VALIDATION_FILE};
use super::{DataError, Dataset, Text};
use crate::storage::{At, Digest, Lock, write_atomically};

impl Dataset {
    /// The path of a file of the annotated source. One that is built in or zipped is first written to the cache.
    pub fn annotated_path(&self, file: &str) -> Result<PathBuf, DataError> {
        let files = self.source(&self.manifest.annotated)?;
        let contents = files.read(file)?;
        let path = files.path(file);
        if path.is_file() {
            return Ok(path);
        }
        self.hand_out(Path::new(path.file_name().unwrap_or_default()), &contents)
    }

    /// The path of a text's gold file.
    pub fn gold_path(&self, text: &Text) -> Result<PathBuf, DataError> {
        if !self.manifest.is_validation() {
            return self.annotated_path(text.gold_file()?);
        }
        self.hand_out(VALIDATION_FILE.as_ref(), self.validation_text()?.to_string().as_bytes())
    }

    /// The paths of the training files. For the validation split they are copies without its sentences.
    pub fn training_paths(&self) -> Result<Vec<PathBuf>, DataError> {
        let files = self.manifest.training.iter().map(|entry| &entry.file);
        if !self.manifest.is_validation() {
            return files.map(|file| self.annotated_path(file)).collect();
        }
        let hand_out = |(file, divided): (&String, DividedFile)| {
            let name = Path::new(file).file_name().unwrap_or_default();
            self.hand_out(name.as_ref(), divided.train.to_string().as_bytes())
        };
        files.zip(self.divided_files()?).map(hand_out).collect()
    }

    /// The path of a file with a test text and none of what is scored. That is the manifest's `blind`
    /// file if there is one and it is truly blind, and else a file that is written to the cache.
    pub fn blind_path(&self, text: &Text) -> Result<PathBuf, DataError> {
        if let Some(file) = &text.blind {
            let document = self.annotated(file, &[])?;
            let scoring = &self.manifest.scoring;
            let gives_labels_away = !scoring.scores_only_trees() && document.has_labels_beyond(&[]);
            if !gives_labels_away && !scoring.is_parse(&document) {
                return self.annotated_path(file);
            }
        }
        let name = format!("{}.conllu", text.name);
        self.hand_out(name.as_ref(), self.system_input(text)?.to_string().as_bytes())
    }

    /// Each file has a folder of its own, named by its contents, so no gold file lies beside a blind one.
    fn hand_out(&self, name: &Path, contents: &[u8]) -> Result<PathBuf, DataError> {
        let folder = self.fetcher.cache.data().join(Digest::of(contents).short());
        let path = folder.join(name);
        if fs::read(&path).is_ok_and(|stored| stored == contents) {
            return Ok(path);
        }
        let _lock = Lock::acquire(&folder, || ())?;
        fs::create_dir_all(&folder).at(&folder)?;
        write_atomically(&path, |partial| fs::write(partial, contents))?;
        Ok(path)
    }
}
