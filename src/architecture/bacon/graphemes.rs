//! Bacon's preprocessing (section 3 of his paper, and his released code).
//!
//! A form becomes a *key*: a string with one ASCII character for each grapheme. The key is both the
//! word's entry in a vocabulary and the input of the grapheme LSTM.

const START: char = '^';
const END: char = '$';
const GREEK: &str = "1";
const LACUNA: &str = "2";
const ABBREVIATION: &str = "3";
const DIGRAPHS: [(&str, &str); 6] =
    [("ch", "C"), ("gn", "G"), ("ph", "P"), ("qu", "Q"), ("rh", "R"), ("th", "T")];

/// His 35 symbols: 24 letters, 6 digraphs, 3 placeholders and 2 word boundaries.
pub const INVENTORY: &str = "abcdefghiklmnopqrstuvxyzCGPQRT123^$";

/// The key of a form. It is empty if the form has no letters, as a number has none.
///
/// The order of the steps is his, faults included: `v` and `j` are respelt before case is folded,
/// so `V` ends as `v`, and `J` as a symbol outside the [`INVENTORY`].
pub fn key(form: &str) -> String {
    let kept: String = form
        .chars()
        .filter(|&c| c.is_ascii_alphabetic() || c == '.')
        .map(|c| match c {
            'v' => 'u',
            'j' => 'i',
            _ => c,
        })
        .collect();
    let graphemes = if form.chars().any(is_greek) {
        GREEK.to_owned()
    } else if kept == "s." {
        "salus".to_owned()
    } else if kept.contains("..") {
        LACUNA.to_owned()
    } else if kept.starts_with(|c: char| c.is_ascii_uppercase()) && kept.contains('.') {
        ABBREVIATION.to_owned()
    } else {
        // No digraph ends with a letter that starts another, so their order does not matter.
        let letters = kept.replace('.', "").to_ascii_lowercase();
        DIGRAPHS.iter().fold(letters, |word, (pair, symbol)| word.replace(pair, symbol))
    };
    if graphemes.is_empty() { graphemes } else { format!("{START}{graphemes}{END}") }
}

/// A key's rows in a table of the [`INVENTORY`] and one more row, for any other symbol. An empty key
/// gets that row as a stand-in.
pub fn rows(key: &str) -> impl Iterator<Item = usize> {
    let rows =
        key.chars().map(|symbol| INVENTORY.find(symbol)).chain(key.is_empty().then_some(None));
    rows.map(|row| row.unwrap_or(INVENTORY.len()))
}

fn is_greek(c: char) -> bool {
    c.is_alphabetic() && matches!(c, '\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_follow_the_released_code() {
        for (form, expected) in [
            ("Philosophusque", "^PilosoPusQe$"),
            ("magnus", "^maGus$"),
            ("vinum", "^uinum$"),
            ("Vinum", "^vinum$"),
            ("jam", "^iam$"),
            ("Jam", "^jam$"),
            ("λόγος", "^1$"),
            ("p...", "^2$"),
            ("Cn.", "^3$"),
            ("s.", "^salus$"),
            ("coss.", "^coss$"),
            ("(est)", "^est$"),
            ("42", ""),
        ] {
            assert_eq!(key(form), expected, "{form}");
        }
    }
}
