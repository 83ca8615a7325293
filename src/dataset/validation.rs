//! The validation split as a task of its own, on which any system can be developed without the test set.
//!
//! Its one text is the sentences that our own systems hold out, and its training set is all the
//! others. No test file is read for either. Because the task has its own name, its stored runs and
//! its entries in a snapshot never mix with those of the test set.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{DataError, DataSettings, Dataset, Manifest, Split, Text};
use crate::corpus::Document;

/// What `--split` calls the validation split, and the name of its one text.
pub const VALIDATION: &str = "validation";

/// The name of the file that `fetch` hands out.
pub(super) const VALIDATION_FILE: &str = "validation.conllu";

/// One training file, divided.
pub(super) struct DividedFile {
    pub(super) train: Document,
    validation: Document,
}

impl Manifest {
    /// The task whose only split is this task's validation split.
    pub(super) fn validation_task(&self) -> Self {
        let gold = Some(VALIDATION_FILE.to_owned());
        let texts = vec![Text { name: VALIDATION.to_owned(), gold, blind: None }];
        let mut task = self.clone();
        task.name = format!("{}-{VALIDATION}", self.name);
        task.title = format!("the validation split of {}", self.title);
        task.splits =
            vec![Split { name: VALIDATION.to_owned(), title: "Validation".into(), texts }];
        // All of these are about the test texts.
        task.published.clear();
        task.papers.clear();
        task.claims = None;
        task.campaign = None;
        task.whole_task = Some(Box::new(self.clone()));
        task
    }

    /// Whether this is the validation split of another task.
    pub fn is_validation(&self) -> bool {
        self.whole_task.is_some()
    }

    /// The name of the task whose validation split would have this name.
    pub fn whole_task_name(name: &str) -> Option<&str> {
        name.strip_suffix(VALIDATION)?.strip_suffix('-')
    }
}

impl Dataset {
    /// The data of the task that this validation split belongs to, or else this data itself. A recipe
    /// is trained on that in either case, so one cached model serves both.
    pub(super) fn whole_task(&self) -> Cow<'_, Self> {
        match &self.manifest.whole_task {
            Some(whole) => {
                Cow::Owned(Self { manifest: (**whole).clone(), fetcher: self.fetcher.clone() })
            }
            None => Cow::Borrowed(self),
        }
    }

    /// Each training file with its errata applied, divided as a recipe with the default `[data]`
    /// divides it. Both parts keep the order of the file.
    pub(super) fn divided_files(&self) -> Result<Vec<DividedFile>, DataError> {
        let entries = self.manifest.training.iter();
        let documents = entries.map(|entry| self.annotated(&entry.file, &entry.errata));
        let documents = documents.collect::<Result<Vec<_>, _>>()?;
        let positions = documents.iter().enumerate().map(|(file, document)| {
            Vec::from_iter(document.sentences().map(|sentence| (file, sentence)))
        });
        let (_, held_out) = DataSettings::default().division(positions.collect());
        let held_out = HashSet::<_>::from_iter(held_out);
        let divide = |(file, document): (usize, &Document)| {
            let (validation, train): (Vec<_>, Vec<_>) =
                document.sentences().partition(|words| held_out.contains(&(file, words.clone())));
            DividedFile {
                train: document.excerpt(&train),
                validation: document.excerpt(&validation),
            }
        };
        Ok(documents.iter().enumerate().map(divide).collect())
    }

    /// The validation sentences of all training files, as one text.
    pub(super) fn validation_text(&self) -> Result<Document, DataError> {
        let parts = self.divided_files()?.into_iter().map(|file| file.validation.to_string());
        // Reading it back gives each word the line number that it has in the file that is handed out.
        Ok(Document::read(VALIDATION_FILE, String::from_iter(parts).as_bytes())?.0)
    }
}
