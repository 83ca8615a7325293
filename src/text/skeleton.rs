//! A word less all that any edition or any system may spell otherwise, for telling texts apart.

use super::fold;

/// Prefixes that some editions assimilate to the next letter and others do not.
const PREFIXES: [(&str, &str); 14] = [
    ("adc", "acc"),
    ("adf", "aff"),
    ("adg", "agg"),
    ("adl", "all"),
    ("adn", "ann"),
    ("adp", "app"),
    ("adr", "arr"),
    ("ads", "ass"),
    ("adt", "att"),
    ("conl", "coll"),
    ("conr", "corr"),
    ("inl", "ill"),
    ("inr", "irr"),
    ("exs", "ex"),
];

/// Appends the skeleton of a word: its [`fold`], with the spellings of manuscripts and early prints
/// merged too. Many words share one, so it serves only to compare passages.
pub fn push_skeleton(word: &str, out: &mut String) {
    let folded = if word == "&" { "et".to_owned() } else { fold(word) };
    // Bacon's tagger drops all but a to z from a Latin word, so other letters must not hide it.
    let is_latin = folded.contains(|c: char| c.is_ascii_alphabetic());
    let is_kept = |c: &char| if is_latin { c.is_ascii_alphabetic() } else { c.is_alphabetic() };
    let start = out.len();
    for letter in folded.chars().filter(is_kept) {
        let (replaced, letters) = match (&out.as_bytes()[start..], letter) {
            ([.., b'a' | b'o'], 'e') => (1, "e"), // caelum, celum
            ([.., b'u'], 'o') => (0, "u"),        // uolt, uult
            ([.., b't'], 'i' | 'y') => (1, "ci"), // gratia, gracia
            ([.., b'n', b'p'], 'n') => (1, "n"),  // dampnum, damnum
            ([.., b'p'], 'h') => (1, "f"),        // philosophus, filosofus
            ([.., b'i', b'c'], 'h') => (1, ""),   // michi, mihi
            (_, 'h') => (0, ""),                  // harena, arena
            (_, 'm') => (0, "n"),                 // impar, inpar
            (_, 'y') => (0, "i"),
            (_, 'k') => (0, "c"),
            _ => {
                out.push(letter);
                continue;
            }
        };
        out.truncate(out.len() - replaced);
        out.push_str(letters);
    }
    // Most words differ from a prefix in their first letter, which is far quicker to compare.
    let skeleton = &out.as_bytes()[start..];
    let starts_with =
        |prefix: &[u8]| skeleton.first() == prefix.first() && skeleton.starts_with(prefix);
    if let Some((plain, assimilated)) =
        PREFIXES.iter().find(|(plain, _)| starts_with(plain.as_bytes()))
    {
        out.replace_range(start..start + plain.len(), assimilated);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skeleton(word: &str) -> String {
        let mut skeleton = String::new();
        push_skeleton(word, &mut skeleton);
        skeleton
    }

    #[test]
    fn the_editions_of_a_word_have_one_skeleton() {
        for editions in [
            "caelum CÆLUM cęlum celum cœlum c(a)elum cae\u{ad}lum ca3elum",
            "gratia gracia",
            "mihi michi",
            "damnum dampnum",
            "uult volt",
            "affero adfero",
            "impossibile inpoſſibile",
            "Carthago Kartago",
            "silua sylva",
            "et &",
        ] {
            let skeletons: Vec<_> = editions.split(' ').map(skeleton).collect();
            assert!(skeletons.iter().all(|one| *one == skeletons[0]), "{skeletons:?}");
        }
    }

    #[test]
    fn other_scripts_keep_their_letters_and_other_words_differ() {
        assert_eq!(skeleton("Λόγος,"), "λογος");
        assert_eq!(skeleton("12."), "");
        assert_ne!(skeleton("amo"), skeleton("amas"));
    }
}
