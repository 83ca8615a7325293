//! The user's own words, from `--lexicon`: [`UserLexicon`].

mod choice;
mod entry;
mod file;
mod guided;

use std::io::Read;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(super) use choice::choose;
pub(super) use entry::Entry;
pub use file::{BadRows, LexiconError};
pub(super) use guided::Guided;

use crate::corpus::{AllowedLemma, Labels, Upos};
use crate::edition::Fixed;
use crate::edition::NormalForm;
use crate::storage::{At, open_input};
use crate::text::{Enclitic, fold, is_letter};
use entry::plain_lemma;

/// An accent on a form this short is a sign of abbreviation more often than a mark of length. So the
/// entry `ē`, for `est`, must not take the preposition `e`.
const SHORT_FORM_LETTERS: usize = 3;

/// Forms with the labels that a user wants for them. Its entries win over a model's own labels.
#[derive(Clone, Debug, Default)]
pub struct UserLexicon {
    /// The entries for each folded form, in the order of the file.
    entries: HashMap<String, Vec<Entry>>,
    /// Whether a form has a stop or another sign at which the tokeniser would cut it.
    has_punctuated_forms: bool,
    notes: Vec<String>,
}

impl UserLexicon {
    /// Reads a CSV or TSV file of form, lemma, and optionally tag and features.
    pub fn open(path: &Path) -> Result<Self, LexiconError> {
        let mut input = open_input(path)?;
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).at(path)?;
        Self::read(input.name(), &bytes)
    }

    /// Reads the bytes of such a file. Messages call it `name`.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, LexiconError> {
        let sheet = file::read(name, bytes)?;
        let mut lexicon = Self::default();
        let mut seen = HashSet::default();
        for entry in sheet.entries.iter().filter(|&entry| seen.insert(entry)) {
            lexicon.has_punctuated_forms |= !entry.form.chars().all(is_letter);
            lexicon.entries.entry(fold(&entry.form)).or_default().push(entry.clone());
        }
        if !sheet.other_columns.is_empty() {
            lexicon.notes.push(format!(
                "{name}: only the columns form, lemma, upos and feats are read, and not {}",
                sheet.other_columns.join(", ")
            ));
        }
        Ok(lexicon)
    }

    /// What to tell the user of its file.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The entries that apply to a word.
    ///
    /// Case, accents, `u` and `v`, and `i` and `j` are ignored, with two exceptions: an entry with a
    /// capital needs a capital, and a short entry needs its accents.
    pub(super) fn entries_for(&self, word: &str) -> Vec<&Entry> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let folded = fold(word);
        let Some(all) = self.entries.get(&folded) else { return Vec::new() };
        let is_short = folded.chars().filter(|&c| is_letter(c)).count() <= SHORT_FORM_LETTERS;
        let applies = |entry: &&Entry| {
            let has_accent = accents(&entry.form).next().is_some();
            (has_capital(word) || !has_capital(&entry.form))
                && (!is_short || !has_accent || accents(&entry.form).eq(accents(word)))
        };
        let mut entries = Vec::from_iter(all.iter().filter(applies));
        // A `v` or a macron tells `volvit` from `voluit`, and `mālum` from `malum`.
        let is_telling = word.to_lowercase() != folded;
        if is_telling && entries.iter().any(|entry| is_spelt_alike(&entry.form, word)) {
            entries.retain(|entry| is_spelt_alike(&entry.form, word));
        }
        entries
    }

    /// The entries for a token of an edition. If they are for the token as it was typed, they also
    /// overrule what the reader has made of it, and `normal` becomes the word to show the system.
    pub(super) fn entries_for_token(&self, typed: &str, normal: &mut NormalForm) -> Vec<&Entry> {
        let mut as_typed = self.entries_for(typed);
        match normal.fixed {
            // The entry `vi` is not meant for the numeral `VI`.
            Some(Fixed::Numeral) => as_typed.retain(|entry| entry.form == typed),
            Some(Fixed::Abbreviation(..)) => {}
            None if normal.word == typed && !as_typed.is_empty() => return as_typed,
            // Folding drops the tilde, but `rosã` is `rosam` unless an entry has this very spelling.
            None => as_typed.retain(|entry| is_spelt_alike(&entry.form, typed)),
        }
        if let Some(entry) = as_typed.first() {
            // A sign without letters would be taken for punctuation.
            let word = if typed.contains(char::is_alphanumeric) { typed } else { &entry.lemma };
            *normal = NormalForm { word: word.to_owned(), ..NormalForm::default() };
            return as_typed;
        }
        if normal.fixed.is_some() {
            return Vec::new();
        }
        let entries = self.entries_for(&normal.word);
        // The reader takes a stop after an unusual ending for that of an abbreviation: `Tunberct.`
        match normal.word.strip_suffix('.') {
            Some(word) if entries.is_empty() && word.len() > SHORT_FORM_LETTERS => {
                self.entries_for(word)
            }
            _ => entries,
        }
    }

    /// The entries for the host of a word in which a system has found an enclitic.
    pub(super) fn entries_for_host(&self, word: &str, labels: &Labels) -> Vec<&Entry> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        Enclitic::on(word, labels).map_or(Vec::new(), |(host, _)| self.entries_for(host))
    }

    /// Whether the tokeniser has to ask [`lists`](Self::lists) before it cuts a word at a stop or a sign.
    pub(super) fn has_punctuated_forms(&self) -> bool {
        self.has_punctuated_forms
    }

    /// Whether any entry applies to a word.
    pub(super) fn lists(&self, word: &str) -> bool {
        !self.entries_for(word).is_empty()
    }

    /// Whether all entries for a folded word are names.
    pub(super) fn is_name(&self, folded: &str) -> bool {
        let is_name = |entry: &Entry| match entry.upos {
            Some(tag) => tag == Upos::Propn,
            None => has_capital(&entry.lemma),
        };
        self.entries.get(folded).is_some_and(|entries| entries.iter().all(is_name))
    }

    /// The lemmas and tags among which a system should choose for a word. Empty if it is free.
    fn allowed_lemmas(&self, word: &str) -> Vec<AllowedLemma> {
        let allowed =
            |entry: &Entry| AllowedLemma { lemma: plain_lemma(&entry.lemma), upos: entry.upos };
        self.entries_for(word).into_iter().map(allowed).collect()
    }
}

fn has_capital(word: &str) -> bool {
    word.chars().find(|c| c.is_alphabetic()).is_some_and(char::is_uppercase)
}

/// Each accent of a word, with its place. The diaeresis of `aër` abbreviates nothing, and is left out.
fn accents(word: &str) -> impl Iterator<Item = (usize, char)> {
    word.nfd()
        .enumerate()
        .filter(|&(_, character)| is_combining_mark(character) && character != '\u{308}')
}

fn is_spelt_alike(a: &str, b: &str) -> bool {
    a.nfd().flat_map(char::to_lowercase).eq(b.nfd().flat_map(char::to_lowercase))
}
