//! The normal spelling of a word, Roman numerals, and the kinds of token.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::characters::is_interpolated;
use super::consonants::with_v;
use crate::corpus::{Conventions, Scheme, Upos};

/// The task's lemma for a Roman numeral.
pub const ROMAN_NUMERAL: &str = "numerus_romanus";

/// A word without the details on which editions disagree: case, `v` and `j`, ligatures, accents and brackets.
/// Only an empty word folds to nothing.
pub fn fold(word: &str) -> String {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        let plain = |byte: u8| match byte.to_ascii_lowercase() {
            b'v' => 'u',
            b'j' => 'i',
            letter => letter.into(),
        };
        return word.bytes().map(plain).collect();
    }
    let mut folded = String::with_capacity(word.len());
    let letters = word.nfkd().filter(|&c| !is_combining_mark(c) && !is_interpolated(c));
    for letter in letters.flat_map(char::to_lowercase) {
        match letter {
            'v' => folded.push('u'),
            'j' => folded.push('i'),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            _ => folded.push(letter),
        }
    }
    if folded.is_empty() { word.to_owned() } else { folded }
}

/// How a task writes a folded lemma, unless its data says otherwise.
pub(crate) fn usual_spelling(lemma: &str, tag: Upos, conventions: Conventions) -> String {
    let lemma = if conventions.v { with_v(lemma) } else { lemma.to_owned() };
    let mut letters = lemma.chars();
    match letters.next() {
        Some(first) if tag == Upos::Propn && conventions.capitals => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => lemma,
    }
}

impl Conventions {
    /// The lemma of a form that is a Roman numeral.
    pub fn roman_numeral(self, form: &str) -> String {
        match self.scheme {
            Scheme::Evalatin2020 => ROMAN_NUMERAL.to_owned(),
            Scheme::Ud => form.trim_matches('.').to_lowercase(),
        }
    }
}

/// Whether a folded word can be read as a Roman numeral, such as `xiu` or `xiiii`.
pub fn is_roman_numeral(folded: &str) -> bool {
    let after_place = |rest: &'_ str, [one, five, ten]: [char; 3]| {
        let subtracted = rest.strip_prefix(one).and_then(|rest| rest.strip_prefix([five, ten]));
        let added = || rest.strip_prefix(five).unwrap_or(rest).trim_start_matches(one);
        rest.len() - subtracted.unwrap_or_else(added).len()
    };
    let places = [['c', 'd', 'm'], ['x', 'l', 'c'], ['i', 'u', 'x']].into_iter();
    let rest = places
        .fold(folded.trim_start_matches('m'), |rest, place| &rest[after_place(rest, place)..]);
    rest.is_empty() && !folded.is_empty()
}

/// What a token is, as far as its characters tell. Model files store the order of the variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// Anything with letters that is none of the others.
    Word,
    /// Digits and no letters.
    Number,
    /// It has a Greek letter.
    Greek,
    /// Dots stand for lost letters.
    Lacuna,
    /// Neither letters nor digits.
    Punctuation,
}

impl Kind {
    /// The kind of a token.
    pub fn of(token: &str) -> Self {
        let letters = || token.chars().filter(|c| c.is_alphabetic());
        if letters().any(|c| matches!(c, '\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}')) {
            Self::Greek
        } else if token.contains("..") {
            Self::Lacuna
        } else if letters().next().is_some() {
            Self::Word
        } else if token.contains(char::is_numeric) {
            Self::Number
        } else {
            Self::Punctuation
        }
    }

    /// The lemma and the tag that follow from the kind alone. The placeholders are those of the
    /// guidelines of 2020.
    pub fn labels(self, token: &str, scheme: Scheme) -> Option<(Cow<'_, str>, Upos)> {
        let (placeholder, tag) = match self {
            Self::Word => return None,
            Self::Number => ("num_arab", Upos::Num),
            Self::Greek => ("uox_graeca", Upos::X),
            Self::Lacuna => ("uox_lacunosa", Upos::X),
            Self::Punctuation => return Some((token.into(), Upos::Punct)),
        };
        Some(match scheme {
            Scheme::Evalatin2020 => (placeholder.into(), tag),
            Scheme::Ud if token.bytes().all(|byte| byte == b'.') => (token.into(), Upos::Punct),
            Scheme::Ud => (token.to_lowercase().into(), tag),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_word_fold_alike() {
        for (typed, plain) in [
            ("Trōiae", "troiae"),
            ("cano\u{304}", "cano"),
            ("Jesum", "iesum"),
            ("DIVISA", "diuisa"),
            ("CÆLUM", "caelum"),
            ("cǣlum", "caelum"),
            ("pœna", "poena"),
            ("aër", "aer"),
            ("ﬁniſ", "finis"),
            ("a<d>est", "adest"),
            ("di\u{ad}uisa", "diuisa"),
            ("Cn.", "cn."),
            ("[", "["),
        ] {
            assert_eq!(fold(typed), plain);
        }
    }

    #[test]
    fn numerals_may_add_or_subtract() {
        assert!(["xiu", "xiiii", "mcmxcix", "dccc", "i", "ui"].into_iter().all(is_roman_numeral));
        assert!(
            !["", "dum", "illi", "uici", "dixi", "id", "lux"].into_iter().any(is_roman_numeral)
        );
    }

    #[test]
    fn kinds_follow_from_the_characters() {
        let kinds = ["arma", "C.", "12", "3,5", "λόγος", "p...", ";", "—"].map(Kind::of);
        use Kind::*;
        assert_eq!(kinds, [Word, Word, Number, Number, Greek, Lacuna, Punctuation, Punctuation]);
    }
}
