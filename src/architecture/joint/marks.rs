//! What a written `v` or a macron says of a word. Folding takes both away before the network sees it.

use unicode_normalization::UnicodeNormalization;

use super::analysis::Analysis;
use crate::corpus::features;
use crate::text::{fold, with_v};

const MACRON: char = '\u{304}';

/// Beginnings with a long vowel, and the lemmas of homographs in which that vowel is always short.
const LONG_STEMS: [(&str, &[&str]); 33] = [
    ("anūs", &["annus"]),
    ("ār", &["aro"]),
    ("cān", &["cano", "canis"]),
    ("cār", &["caro", "careo"]),
    ("cecīd", &["cado"]),
    ("cōm", &["coma", "comes"]),
    ("concīd", &["concido"]),
    ("dūc", &["dux"]),
    ("fīd", &["fides"]),
    ("frēt", &["fretum"]),
    ("lāb", &["labo", "laboro"]),
    ("lātu", &["lateo"]),
    ("lēu", &["leuo"]),
    ("līber", &["libet"]),
    ("lūt", &["lutum"]),
    ("māl", &["male"]),
    ("māla", &["malus"]),
    ("māli", &["malus"]),
    ("mālo", &["malus"]),
    ("mālum", &["malus"]),
    ("mān", &["maneo"]),
    ("mōr", &["mora", "morior", "moror"]),
    ("nīt", &["niteo"]),
    ("nōt", &["nota", "noto"]),
    ("pār", &["paro", "pario"]),
    ("plāc", &["placeo"]),
    ("pōt", &["possum", "potis"]),
    ("rēg", &["rego"]),
    ("sēr", &["sero"]),
    ("sōl", &["soleo"]),
    ("uīr", &["uir", "uireo"]),
    ("uōc", &["uoco"]),
    ("uēr", &["uereor"]),
];

/// Whether a form shows that its edition tells the consonant `v` from the vowel `u`.
pub(super) fn shows_v(form: &str) -> bool {
    form.contains('v')
}

/// Whether a form's marks might rule a lemma out, in an edition that writes `v` or in any other.
pub(super) fn may_decide(form: &str) -> bool {
    !form.is_ascii() || ["lv", "rv", "lu", "ru"].iter().any(|pair| form.contains(pair))
}

/// For each candidate, whether the form's marks rule it out. They never rule out all.
pub(super) fn ruled_out(form: &str, writes_v: bool, analysis: &Analysis) -> Vec<bool> {
    let lowered: String = form.to_lowercase().nfc().collect();
    let plain = lowered.replace('v', "u");
    let short = LONG_STEMS.iter().filter(|(stem, _)| plain.starts_with(stem));
    let short = Vec::from_iter(short.flat_map(|(_, lemmas)| lemmas.iter().copied()));
    let is_ruled_out =
        |lemma: &str| short.contains(&lemma) || (writes_v && contradicts_v(&lowered, lemma));
    let mut all = Vec::from_iter(analysis.candidates.iter().map(|it| is_ruled_out(&it.lemma)));
    if !all.contains(&false) {
        all.clear();
    }
    all
}

/// After a vowel, a `v` comes and goes within one word: `amo`, `amavi`. After `l` or `r` it belongs
/// to the stem, so `volvit` is of `volvo`, and `voluit` is not.
fn contradicts_v(form: &str, lemma: &str) -> bool {
    let letters: String = form.nfd().filter(char::is_ascii_alphabetic).collect();
    // That of `-ve` is no part of the word, unless the lemma has it too.
    let is_enclitic =
        |at: usize| &letters[at..] == "ve" && !lemma.starts_with(&fold(&letters[..=at]));
    let lemma = with_v(lemma);
    letters.as_bytes().windows(3).zip(1..).any(|(three, at)| match *three {
        [before @ (b'l' | b'r'), written @ (b'u' | b'v'), b'a' | b'e' | b'i' | b'o' | b'u'] => {
            let lemma_has_v = lemma.as_bytes().windows(2).any(|two| two == [before, b'v']);
            let is_same_place = lemma.as_bytes().get(at) == Some(&b'v');
            if written == b'v' { !lemma_has_v && !is_enclitic(at) } else { is_same_place }
        }
        _ => false,
    })
}

/// A test of the bundles that a long vowel in a form's ending allows, if it has one that tells.
pub(super) fn features_allowed_by(form: &str) -> Option<impl Fn(&str) -> bool> {
    if form.is_ascii() {
        return None;
    }
    let form: String = form.to_lowercase().nfd().collect();
    let (stem, after) = form.strip_suffix("que").unwrap_or(&form).rsplit_once(MACRON)?;
    let ending = (stem.chars().last()?, after.to_owned());
    let is_long_a = ending == ('a', String::new());
    let is_long_us = ending == ('u', "s".to_owned());
    let is_long_is = ending == ('i', "s".to_owned());
    (is_long_a || is_long_us || is_long_is).then_some(move |bundle: &str| {
        let has = |name, value| features::value(bundle, name) == Some(value);
        if is_long_a {
            features::value(bundle, "Case").is_none() || has("Case", "Abl")
        } else if is_long_us {
            !(has("InflClass", "IndEurU") && has("Case", "Nom") && has("Number", "Sing"))
        } else {
            !(has("Case", "Gen") && has("Number", "Sing"))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_v_after_l_or_r_is_in_the_lemma_and_a_vowel_there_is_not() {
        for (form, right, wrong) in [
            ("volvit", "uoluo", "uolo"),
            ("voluit", "uolo", "uoluo"),
            ("servī", "seruus", "sero"),
            ("parui", "pareo", "paruus"),
        ] {
            assert!(!contradicts_v(form, right) && contradicts_v(form, wrong), "{form}");
        }
        assert!(!contradicts_v("amavit", "amo") && !contradicts_v("terve", "ter"));
    }

    #[test]
    fn a_long_final_a_is_an_ablative() {
        let allows = features_allowed_by("puellāque").unwrap();
        assert!(allows("Case=Abl|Number=Sing") && !allows("Case=Nom|Number=Sing"));
        assert!(features_allowed_by("Rōma").is_none());
    }
}
