//! Measures how much of each test text occurs in some files, with the same guard that training uses.

mod extracts;
mod fields;

use std::cmp::Reverse;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::corpus::Document;
use crate::dataset::guard::{Guard, Overlap, TestVocabulary, WordSet, Words};
use crate::score::Accuracy;
use crate::storage::{At, FileError, open_input};

pub use crate::dataset::guard::RUN_WORDS;
pub use extracts::Unreadable;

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
    #[error(
        "{} was not checked: it holds a list of words, which has no passages to compare; search the texts that the list was made from", .0.display()
    )]
    List(PathBuf),
}

/// A search of files, one after another, for some texts.
#[derive(Debug)]
pub struct LeakSearch {
    guard: Guard,
    vocabulary: TestVocabulary,
    texts: Vec<TestText>,
}

#[derive(Debug)]
struct TestText {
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
        let test_text = |(name, text): &(&str, Document)| {
            let words = Words::of_document(text);
            guard.protect(&words);
            let covered = vec![false; words.count()];
            TestText { name: name.to_string(), words, covered, files: Vec::new() }
        };
        let vocabulary = TestVocabulary::of(texts);
        let texts = texts.iter().map(test_text).collect();
        Self { guard, vocabulary, texts }
    }

    /// Searches a file, or stdin for `-`. A file that is not understood is an error. So is a list
    /// of words in which nothing is found, since that does not show it to be free of test text.
    pub fn search(&mut self, path: &Path) -> Result<(), LeakError> {
        let unreadable = |cause| LeakError::Unreadable { path: path.to_owned(), cause };
        let mut bytes = Vec::new();
        open_input(path)?.read_to_end(&mut bytes).at(path)?;
        let extracts = extracts::of(path, &bytes).map_err(unreadable)?;
        let mut overlaps = Vec::new();
        let mut lists = Vec::new();
        for words in &extracts.all {
            let overlap = self.guard.search(words);
            // The words of a shared passage are accounted for, and are not a list of their own.
            let rest = if overlap.is_empty() { words } else { &words.without(&overlap.covered) };
            for list in [rest.distinct_listed(), rest.distinct()] {
                let sources = self.vocabulary.sources_of(&list);
                lists.extend((!sources.is_empty()).then_some((list, sources)));
            }
            overlaps.extend((!overlap.is_empty()).then_some(overlap));
        }
        let shared = Overlap::union(&overlaps);
        for text in self.texts.iter_mut().filter(|_| !overlaps.is_empty() || !lists.is_empty()) {
            let mut here = vec![false; text.words.count()];
            shared.mark_protected(&text.words, &mut here);
            // A few words beside long passages are an edition's variant readings, and no list.
            let in_passages = here.iter().filter(|&&is_covered| is_covered).count();
            let is_of_text = |(list, sources): &&(WordSet, Vec<&str>)| {
                sources.contains(&&*text.name) && list.len() > in_passages
            };
            for (list, _) in lists.iter().filter(is_of_text) {
                let listed = text.words.found_in(list);
                here.iter_mut().zip(listed).for_each(|(here, listed)| *here |= listed);
            }
            if here.contains(&true) {
                let tokens = Accuracy::from_iter(text.words.by_token(&here)).correct;
                text.files.push((path.to_owned(), tokens));
                text.covered.iter_mut().zip(here).for_each(|(covered, here)| *covered |= here);
            }
        }
        // Passages of a list show that it is running text after all, as with a word to each line.
        let is_found = |overlap: &Overlap| {
            2 * overlap.covered.iter().filter(|&&is_covered| is_covered).count()
                > overlap.covered.len()
        };
        if extracts.has_list && lists.is_empty() && !overlaps.iter().any(is_found) {
            return Err(LeakError::List(path.to_owned()));
        }
        Ok(())
    }

    /// What the searched files hold of each text.
    pub fn finish(self) -> Vec<Leak> {
        let leak = |TestText { name, words, covered, mut files }| {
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
