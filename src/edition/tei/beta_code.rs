//! Beta Code, in which Perseus and others write Greek with ASCII: `lo/gos` is `λόγος`.

use crate::edition::intake::Intake;
use crate::edition::origin::Origin;

/// The Greek letters for `a` to `z`. Beta Code has none for `j`, which some use for the final sigma.
const LETTERS: &str = "αβξδεφγηιςκλμνοπθρστυϝωχψζ";

/// The signs of breathings, accents, the diaeresis and the iota subscript, with their combining marks.
const DIACRITICS: [(char, char); 7] = [
    (')', '\u{313}'),
    ('(', '\u{314}'),
    ('/', '\u{301}'),
    ('\\', '\u{300}'),
    ('=', '\u{342}'),
    ('+', '\u{308}'),
    ('|', '\u{345}'),
];

/// Whether a language tag means ancient Greek in its own script.
pub(super) fn is_greek_tag(tag: &str) -> bool {
    ["grc", "gre", "greek"].iter().any(|greek| greek.eq_ignore_ascii_case(tag))
}

/// Reads ASCII as Greek letters, so that the signs for accents do not cut its words apart.
pub(super) fn read_beta_code(mut text: &str, mut origin: Origin, intake: &mut Intake) {
    while !text.is_empty() {
        let letter = beta_code_letter(text);
        let (written, rest) = text.split_at(letter.as_ref().map_or(1, |&(length, _)| length));
        match letter {
            Some((_, greek)) => intake.text(&greek, origin.replacing(written)),
            None => intake.text(written, origin),
        }
        origin = origin.after(written);
        text = rest;
    }
}

/// The length of the letter that a text starts with, and that letter in Greek with combining marks.
/// A capital has `*` and its diacritics before it, and any other letter has them after it.
fn beta_code_letter(text: &str) -> Option<(usize, String)> {
    let is_diacritic = |character| mark_for(character).is_some();
    let is_capital = text.starts_with('*');
    let from_letter =
        text.strip_prefix('*').map_or(text, |rest| rest.trim_start_matches(is_diacritic));
    let letter = from_letter.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let rest = from_letter[1..].trim_start_matches(is_diacritic);
    let greek = match LETTERS.chars().nth(usize::from(letter.to_ascii_lowercase() - b'a'))? {
        'σ' if !rest.starts_with(|next: char| next.is_ascii_alphabetic()) => 'ς',
        greek => greek,
    };
    let mut decoded = if is_capital { greek.to_uppercase().to_string() } else { greek.to_string() };
    let length = text.len() - rest.len();
    decoded.extend(text[..length].chars().filter_map(mark_for));
    Some((length, decoded))
}

fn mark_for(sign: char) -> Option<char> {
    DIACRITICS.iter().find(|&&(other, _)| other == sign).map(|&(_, mark)| mark)
}
