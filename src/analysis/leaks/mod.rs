//! How much of each test text some files hold, by the guard that training uses.

mod fields;
mod readings;

use std::cmp::Reverse;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::corpus::Document;
use crate::dataset::guard::{Guard, Words};
use crate::score::Accuracy;
use crate::storage::{At, FileError, open_input};

pub use crate::dataset::guard::RUN_WORDS;
pub use readings::Unreadable;

/// How much of one test text a corpus holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leak {
    /// The text's name.
    pub text: String,
    /// How many of its tokens the corpus has too.
    pub covered: Accuracy,
    /// Each file that has some, with the tokens that it covers alone; the most first.
    pub files: Vec<(PathBuf, u64)>,
}

/// A corpus file that could not be searched.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum LeakError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} was not searched: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: Unreadable },
}

/// A search of files, one after another, for some texts.
#[derive(Debug)]
pub struct LeakSearch {
    guard: Guard,
    texts: Vec<Sought>,
}

#[derive(Debug)]
struct Sought {
    name: String,
    words: Words,
    /// For each word, whether any file so far has it.
    covered: Vec<bool>,
    files: Vec<(PathBuf, u64)>,
}

impl LeakSearch {
    /// A search for the named texts.
    pub fn new(texts: &[(&str, Document)]) -> Self {
        let mut guard = Guard::default();
        let sought = |(name, text): &(&str, Document)| {
            let words = Words::of_document(text);
            guard.protect(&words);
            let covered = vec![false; words.count()];
            Sought { name: name.to_string(), words, covered, files: Vec::new() }
        };
        let texts = texts.iter().map(sought).collect();
        Self { guard, texts }
    }

    /// Searches a file, or stdin for `-`. A file that is not understood is an error.
    pub fn search(&mut self, path: &Path) -> Result<(), LeakError> {
        let unreadable = |cause| LeakError::Unreadable { path: path.to_owned(), cause };
        let mut bytes = Vec::new();
        open_input(path)?.read_to_end(&mut bytes).at(path)?;
        let readings = readings::of(path, &bytes).map_err(unreadable)?;
        let mut overlaps: Vec<_> = readings.iter().map(|words| self.guard.search(words)).collect();
        overlaps.retain(|overlap| !overlap.is_empty());
        for text in self.texts.iter_mut().filter(|_| !overlaps.is_empty()) {
            let mut here = vec![false; text.words.count()];
            overlaps.iter().for_each(|overlap| overlap.mark_protected(&text.words, &mut here));
            if here.contains(&true) {
                let tokens = Accuracy::from_iter(text.words.by_token(&here)).correct;
                text.files.push((path.to_owned(), tokens));
                text.covered.iter_mut().zip(here).for_each(|(covered, here)| *covered |= here);
            }
        }
        Ok(())
    }

    /// What the searched files hold of each text.
    pub fn finish(self) -> Vec<Leak> {
        let leak = |Sought { name, words, covered, mut files }| {
            files.sort_by_key(|&(_, tokens)| Reverse(tokens));
            Leak { text: name, covered: words.by_token(&covered).into_iter().collect(), files }
        };
        self.texts.into_iter().map(leak).collect()
    }
}

/// Searches files for each of the named texts.
pub fn find_leaks(texts: &[(&str, Document)], files: &[PathBuf]) -> Result<Vec<Leak>, LeakError> {
    let mut search = LeakSearch::new(texts);
    files.iter().try_for_each(|file| search.search(file))?;
    Ok(search.finish())
}
