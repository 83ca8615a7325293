//! Tells Latin from other languages, by a language tag or by a passage's commonest words.

use super::spelling::Kind;

/// Frequent words of English, French, Italian, Spanish and German that are no Latin words.
const OTHER_WORDS: [&str; 62] = [
    "the", "of", "and", "to", "was", "were", "with", "that", "this", "which", "from", "by", "on",
    "are", "be", "not", "or", "you", "he", "who", "le", "la", "les", "du", "dans", "pour", "une",
    "un", "au", "aux", "en", "sur", "avec", "dou", "il", "che", "della", "del", "nel", "gli",
    "con", "el", "los", "las", "por", "der", "und", "ist", "von", "mit", "den", "dem", "zu", "ein",
    "eine", "nicht", "im", "auf", "sich", "wir", "daz", "oder",
];

/// Frequent Latin words that are rare in those languages.
const LATIN_WORDS: [&str; 24] = [
    "ab", "ac", "ad", "atque", "aut", "autem", "cum", "enim", "esse", "etiam", "ex", "hoc", "nec",
    "pro", "quae", "quam", "quia", "quod", "sed", "sunt", "ut", "uel", "vel", "eius",
];

/// A passage is in another language only if at least one word in so many shows it. In running English,
/// French or German it is about one in four.
const WORDS_PER_SIGN: usize = 12;

/// Whether a language tag, such as that of `xml:lang`, means Latin. None if it names no one language.
pub(crate) fn is_latin_tag(tag: &str) -> Option<bool> {
    let language = tag.trim().split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    match &*language {
        "" | "mul" | "und" => None,
        "la" | "lat" => Some(true),
        _ => Some(language.starts_with("latin")),
    }
}

/// Whether some words are evidently not Latin. In doubt they are taken for Latin.
pub(crate) fn is_other_language<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let mut all = 0;
    let mut other = 0;
    let mut latin = 0;
    let mut greek = 0;
    for word in words {
        let is_in = |list: &[&str]| list.iter().any(|entry| entry.eq_ignore_ascii_case(word));
        all += 1;
        other += usize::from(is_in(&OTHER_WORDS));
        latin += usize::from(is_in(&LATIN_WORDS));
        greek += usize::from(!word.is_ascii() && Kind::of(word) == Kind::Greek);
    }
    // Latin authors quote Greek, so a few Greek words show nothing.
    (other > latin && other * WORDS_PER_SIGN >= all) || (latin == 0 && 2 * greek > all)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_are_compared_by_their_language() {
        let tags = ["la", "LAT", "la-x-medieval", "Latin", "lad", "grc-Latn", "fro", "und", ""];
        let expected = [[Some(true); 4].as_slice(), &[Some(false); 3], &[None; 2]].concat();
        assert_eq!(tags.map(is_latin_tag), *expected);
    }

    #[test]
    fn only_evident_passages_are_in_another_language() {
        let is_other = |text: &str| is_other_language(text.split(' '));
        assert!(
            ["The king gave land", "Li rois dona la terre", "ὁ βασιλεύς"].map(is_other)
                == [true; 3]
        );
        assert!(
            ["Rex terram dedit", "Marble", "Dedit ad la Roche", "Id λόγον vocant"].map(is_other)
                == [false; 4]
        );
    }
}
