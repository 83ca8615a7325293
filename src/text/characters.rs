//! The classes of characters from which tokens are made.

use unicode_normalization::char::is_combining_mark;

/// The brackets that editors use, each with its closing partner.
pub(crate) const BRACKETS: [(char, char); 9] = [
    ('(', ')'),
    ('{', '}'),
    ('[', ']'),
    ('<', '>'),
    ('⟨', '⟩'),
    ('⟦', '⟧'),
    ('⌈', '⌉'),
    ('\u{2329}', '\u{232a}'),
    ('\u{3008}', '\u{3009}'),
];

/// White space, and invisible characters that are not part of a word.
pub(crate) fn is_separator(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{200b}' | '\u{feff}')
}

/// A letter of any script, or an accent that combines with one.
pub(crate) fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic()
        || (!character.is_ascii() && (character.is_alphabetic() || is_combining_mark(character)))
}

pub(crate) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’')
}

pub(crate) fn is_bracket(character: char) -> bool {
    BRACKETS.iter().any(|&(opener, closer)| character == opener || character == closer)
}

/// Soft hyphens and joiners, which stand inside a word without showing.
pub(crate) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200c}' | '\u{200d}' | '\u{2060}')
}

/// The square and angle brackets and the invisible characters that [`fold`](super::fold) drops. Stored
/// models and vectors depend on this set, so it cannot grow to all [`BRACKETS`].
pub(crate) fn is_interpolated(character: char) -> bool {
    matches!(
        character,
        '[' | ']' | '<' | '>' | '⟨' | '⟩' | '\u{2329}' | '\u{232a}' | '\u{3008}' | '\u{3009}'
    ) || is_invisible(character)
}
