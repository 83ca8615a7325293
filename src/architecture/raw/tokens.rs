//! Cuts raw text into words and punctuation. Stored vectors depend on its exact output, which is why
//! it does not share the rules or the abbreviations of `edition`.

use std::iter;

use unicode_normalization::char::is_combining_mark;

use crate::text::{fold, is_interpolated};

/// Praenomina, days, months, offices and references, folded.
const ABBREVIATIONS: [&str; 37] = [
    "ap", "app", "apr", "aug", "cap", "cf", "cn", "cos", "coss", "dec", "etc", "feb", "febr",
    "ian", "ibid", "imp", "iul", "iun", "kal", "leg", "lib", "mai", "mam", "mart", "nou", "oct",
    "pl", "pr", "quint", "sept", "ser", "sext", "sp", "ti", "tib", "tr", "trib",
];

/// These are abbreviations only with this capital. In lower case they are words.
const CAPITALISED_ABBREVIATIONS: [&str; 3] = ["Id", "Non", "Sex"];

/// The tokens of a stretch of text that has no white space.
pub(super) fn tokens(mut stretch: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let length = match stretch.chars().next()? {
            '.' => stretch.len() - stretch.trim_start_matches('.').len(),
            first if is_letter(first) => word_length(stretch),
            first => first.len_utf8(),
        };
        let (token, rest) = stretch.split_at(length);
        stretch = rest;
        Some(token)
    })
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

fn word_length(stretch: &str) -> usize {
    let mut rest = stretch.trim_start_matches(is_letter);
    loop {
        let word = &stretch[..stretch.len() - rest.len()];
        let in_word = Some(rest.trim_start_matches(is_interpolated))
            .filter(|after| after.starts_with(is_letter));
        let in_number = rest.strip_prefix(['.', ',']).filter(|after| {
            word.ends_with(char::is_numeric) && after.starts_with(char::is_numeric)
        });
        match in_word.or(in_number) {
            Some(after) => rest = after.trim_start_matches(is_letter),
            None => {
                let has_stop = rest.starts_with('.') && !rest.starts_with("..");
                return word.len() + usize::from(has_stop && is_abbreviation(word));
            }
        }
    }
}

fn is_abbreviation(word: &str) -> bool {
    match word.as_bytes() {
        // These are numerals more often than initials.
        b"I" | b"V" | b"X" => false,
        [letter] => letter.is_ascii_alphabetic(),
        _ => CAPITALISED_ABBREVIATIONS.contains(&word) || ABBREVIATIONS.contains(&&*fold(word)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_stays_with_an_abbreviation_and_a_bracket_inside_a_word() {
        for (stretch, expected) in [
            ("uenit.", "uenit ."),
            ("(Cn.)", "( Cn. )"),
            ("a.d.", "a. d."),
            ("Non.", "Non."),
            ("non.", "non ."),
            ("a<d>est,", "a<d>est ,"),
            ("[et]", "[ et ]"),
            ("3,5.", "3,5 ."),
            ("cano\u{304}...", "cano\u{304} ..."),
            ("ait:\"ueni!\"", "ait : \" ueni ! \""),
        ] {
            assert_eq!(Vec::from_iter(tokens(stretch)).join(" "), expected);
        }
    }
}
