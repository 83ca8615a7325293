//! Tells the consonant `v` from the vowel `u` in a lemma that has `u` for both.

/// After these, a `u` before a vowel starts a word of its own.
const PREFIXES: [&str; 21] = [
    "ab", "ad", "animad", "centum", "circum", "con", "decem", "dis", "in", "inad", "incon", "ob",
    "quam", "quem", "quid", "quod", "quot", "sub", "septem", "trans", "trium",
];

/// Stems that have the vowel where the rules would give the consonant.
const WITH_VOWEL: [&str; 27] = [
    "abluo", "abnu", "alluo", "belu", "coloniu", "colluo", "corru", "deruo", "diluo", "diruo",
    "eluo", "eruo", "illuo", "innu", "inuu", "irru", "manu", "perluo", "perruo", "polluo",
    "praeluo", "proluo", "proruo", "reluo", "samuel", "surruo", "ueruin",
];

/// A folded lemma with `v` for each `u` that is a consonant. `qu`, `ngu` and `suau-` keep their `u`.
pub fn with_v(lemma: &str) -> String {
    let vowel_until = WITH_VOWEL.iter().find(|stem| lemma.starts_with(*stem));
    let vowel_at = vowel_until.and_then(|stem| stem.rfind('u'));
    let mut spelt = String::with_capacity(lemma.len());
    for (at, letter) in lemma.char_indices() {
        let is_consonant =
            letter == 'u' && Some(at) != vowel_at && is_consonant(&spelt, &lemma[at + 1..]);
        spelt.push(if is_consonant { 'v' } else { letter });
    }
    spelt
}

/// Whether the `u` between what has been spelt and the rest is one.
fn is_consonant(before: &str, after: &str) -> bool {
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let [next, rest @ ..] = after.as_bytes() else { return false };
    // Of two before a vowel, the second is the consonant: `iuuenis`, `fluuius`, `uua`.
    let is_first_of_two = *next == b'u' && rest.first().is_some_and(is_vowel);
    if !is_vowel(next) || is_first_of_two {
        return false;
    }
    match before.as_bytes() {
        [] => true,
        // `qu` is one consonant, and after a `v` comes a vowel.
        [.., b'q' | b'v'] | [.., b'q', b'u'] => false,
        [.., last] if is_vowel(last) => true,
        // `silua` and `seruus`, but not `fluo` and `struo`.
        [.., earlier, b'l' | b'r'] if is_vowel(earlier) => true,
        _ => PREFIXES.contains(&before) || is_enclitic_uis(before, after),
    }
}

/// `quamuis` and its like end in a form of `uolo`.
fn is_enclitic_uis(before: &str, after: &str) -> bool {
    after == "is" && before.starts_with("qu")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_consonant_is_told_from_the_vowel() {
        let lemmas = "volvo vivo servus silva iuvenis fluvius uva vulnus advenio invenio quamvis \
            suavis lingua equus ruo fluo struo eruo belua polluo tuus duo annuo vacuus novus \
            pervenio triumvir brevis ianua minuo diluvium mortuus ve aut cur parvulus";
        for lemma in lemmas.split(' ') {
            assert_eq!(with_v(&lemma.replace('v', "u")), lemma);
        }
    }
}
