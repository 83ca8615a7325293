//! The columns that only the metrics of parsing read: XPOS, HEAD and DEPREL.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::BLANK;

/// The number that [`BLANK`] has among the names.
const BLANK_NUMBER: u32 = 0;

/// Stands for a HEAD that is `_`, or no number at all.
const NO_HEAD: u32 = u32::MAX;

/// A word's place in its sentence's dependency tree, and its treebank's own tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax<'a> {
    /// The XPOS column, or [`BLANK`].
    pub xpos: &'a str,
    /// The ID of its head within the sentence, which is 0 for the root.
    pub head: Option<u32>,
    /// Its relation to the head, or [`BLANK`].
    pub relation: &'a str,
}

impl Syntax<'_> {
    /// That of a word whose three columns are `_`.
    pub const BLANK: Self = Self { xpos: BLANK, head: None, relation: BLANK };
}

/// The syntax of a document's words. Most taggers leave these columns blank, and then it takes no memory.
#[derive(Clone, Debug)]
pub struct SyntaxColumns {
    /// The distinct tags and relations. A file has few, so each word holds only their numbers.
    names: IndexSet<String, RandomState>,
    /// It ends at the last word that has any syntax.
    words: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    xpos: u32,
    head: u32,
    relation: u32,
}

impl Entry {
    const BLANK: Self = Self { xpos: BLANK_NUMBER, head: NO_HEAD, relation: BLANK_NUMBER };
}

impl Default for SyntaxColumns {
    fn default() -> Self {
        Self { names: IndexSet::from_iter([BLANK.to_owned()]), words: Vec::new() }
    }
}

impl SyntaxColumns {
    /// The syntax of the word at an index of the document.
    pub fn get(&self, word: usize) -> Syntax<'_> {
        Syntax { xpos: self.xpos(word), head: self.head(word), relation: self.relation(word) }
    }

    /// A word's XPOS.
    #[inline]
    pub fn xpos(&self, word: usize) -> &str {
        &self.names[self.entry(word).xpos as usize]
    }

    /// A word's HEAD.
    #[inline]
    pub fn head(&self, word: usize) -> Option<u32> {
        Some(self.entry(word).head).filter(|&head| head != NO_HEAD)
    }

    /// A word's DEPREL.
    #[inline]
    pub fn relation(&self, word: usize) -> &str {
        &self.names[self.relation_number(word)]
    }

    /// The index of a word's relation in [`names`](Self::names).
    #[inline]
    pub fn relation_number(&self, word: usize) -> usize {
        self.entry(word).relation as usize
    }

    /// The distinct values of XPOS and DEPREL, so that a caller can look at each only once.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Whether any word has a head.
    pub fn has_heads(&self) -> bool {
        self.words.iter().any(|entry| entry.head != NO_HEAD)
    }

    /// Whether any word has a relation.
    pub fn has_relations(&self) -> bool {
        self.words.iter().any(|entry| entry.relation != BLANK_NUMBER)
    }

    pub(super) fn reserve(&mut self, words: usize) {
        self.words.reserve(words);
    }

    /// Sets the syntax of a word that comes after all that have been set.
    #[inline]
    pub(super) fn push(&mut self, word: usize, syntax: Syntax<'_>) {
        if syntax != Syntax::BLANK {
            let xpos = self.number(syntax.xpos);
            let relation = self.number(syntax.relation);
            self.words.resize(word, Entry::BLANK);
            self.words.push(Entry { xpos, head: syntax.head.unwrap_or(NO_HEAD), relation });
        }
    }

    #[inline]
    fn number(&mut self, name: &str) -> u32 {
        if name == BLANK {
            return BLANK_NUMBER;
        }
        let known = self.names.get_index_of(name);
        known.unwrap_or_else(|| self.names.insert_full(name.to_owned()).0) as u32
    }

    #[inline]
    fn entry(&self, word: usize) -> Entry {
        self.words.get(word).copied().unwrap_or(Entry::BLANK)
    }
}
