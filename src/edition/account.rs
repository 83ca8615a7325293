//! What became of all the text of one input.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::AddAssign;

use enum_map::EnumMap;

use super::matter::Matter;

/// How many names of each sort an account keeps, and how many characters of each. A note is one line.
const MAX_NAMES: usize = 10;
const MAX_NAME_CHARACTERS: usize = 60;

/// An amount of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Amount {
    /// Words and numbers. Punctuation does not count.
    pub words: u64,
    /// Letters of any script.
    pub letters: u64,
}

impl Amount {
    /// The amount in one token.
    pub fn of_token(form: &str) -> Self {
        let letters = form.chars().filter(|character| character.is_alphabetic()).count() as u64;
        Self { words: u64::from(letters > 0 || form.contains(char::is_numeric)), letters }
    }
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.words += other.words;
        self.letters += other.letters;
    }
}

/// Each letter of an input's text is either read or passed over as some kind of [`Matter`]. It prints
/// as a note for the user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    /// The text in the sentences.
    pub read: Amount,
    /// All other text, by the reason for leaving it out.
    pub passed_over: EnumMap<Matter, Amount>,
    /// The first few elements that are not in the TEI Guidelines. Their text has been read.
    pub unknown_elements: BTreeSet<String>,
    /// The first few entities and XIncludes whose text is in another file, and so is missing.
    pub not_loaded: BTreeSet<String>,
}

impl Account {
    /// The kinds of which some words were passed over, with the number of those words.
    pub fn words_passed_over(&self) -> impl Iterator<Item = (Matter, u64)> {
        let all = self.passed_over.iter().map(|(matter, amount)| (matter, amount.words));
        all.filter(|&(_, words)| words > 0)
    }

    pub(super) fn add_unknown_element(&mut self, name: &str) {
        add_name(&mut self.unknown_elements, name);
    }

    pub(super) fn add_not_loaded(&mut self, name: &str) {
        add_name(&mut self.not_loaded, name);
    }
}

fn add_name(names: &mut BTreeSet<String>, name: &str) {
    if names.len() < MAX_NAMES && !names.contains(name) {
        // A control character from a file must not reach the user's terminal.
        let printable = name.chars().filter(|character| !character.is_control());
        names.insert(printable.take(MAX_NAME_CHARACTERS).collect());
    }
}

impl Display for Account {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let words = self.read.words;
        write!(out, "tagged {words} word{}", if words == 1 { "" } else { "s" })?;
        let total: u64 = self.words_passed_over().map(|(_, words)| words).sum();
        if total == 0 {
            write!(out, " and passed over none")?;
        } else {
            let kinds = self.words_passed_over();
            let kinds = kinds.map(|(matter, words)| format!("{} {words}", matter.name()));
            let kinds = Vec::from_iter(kinds).join(", ");
            write!(out, " and passed over {total} ({kinds}), which --include brings in")?;
        }
        if !self.unknown_elements.is_empty() {
            let names = self.unknown_elements.iter().map(|name| format!("<{name}>"));
            write!(
                out,
                "; read the text of unknown elements: {}",
                Vec::from_iter(names).join(" ")
            )?;
        }
        if !self.not_loaded.is_empty() {
            let names = Vec::from_iter(self.not_loaded.iter().map(String::as_str));
            write!(out, "; did not load text from other files: {}", names.join(" "))?;
        }
        Ok(())
    }
}
