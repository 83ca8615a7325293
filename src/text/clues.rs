//! What a written `v`, a macron or the shape of a name says about a word. Folding removes these clues,
//! so a network never sees them.

use unicode_normalization::UnicodeNormalization;

use super::consonants::with_v;
use super::late_words::later_name;
use super::spelling::fold;
use crate::corpus::features;

const MACRON: char = '\u{304}';

/// Beginnings with a long vowel, and the lemmas of homographs in which that vowel is always short.
const LONG_STEMS: &[(&str, &[&str])] = &[
    ("ār", &["aro"]),
    ("cān", &["cano", "canis"]),
    ("cār", &["caro", "careo"]),
    ("cecīd", &["cado"]),
    ("cōm", &["coma", "comes"]),
    ("dūc", &["dux"]),
    ("ēst", &["sum"]),
    ("fīd", &["fides"]),
    ("frēt", &["fretum"]),
    ("lāb", &["labo", "laboro"]),
    ("māl", &["male"]),
    ("māla", &["malus"]),
    ("māli", &["malus"]),
    ("mālo", &["malus"]),
    ("mālum", &["malus"]),
    ("māne", &["maneo"]),
    ("māni", &["manus"]),
    ("mēt", &["meto", "metus"]),
    ("mōr", &["mora", "morior", "moror"]),
    ("nīt", &["niteo"]),
    ("nōt", &["nota", "noto"]),
    ("pār", &["paro", "pario"]),
    ("plāc", &["placeo"]),
    ("pōt", &["possum", "potis"]),
    ("rēg", &["rego"]),
    ("sōl", &["soleo"]),
    ("uād", &["uadum", "uas"]),
    ("uīr", &["uir", "uireo"]),
    ("uōc", &["uoco"]),
    ("uēr", &["uereor"]),
];

/// Whether a form shows that its edition tells the consonant `v` from the vowel `u`.
pub(crate) fn shows_v(form: &str) -> bool {
    form.contains('v')
}

/// Whether a form has clues that might rule a lemma out. It is a quick test, and may say yes in vain.
pub(crate) fn has_clues(form: &str) -> bool {
    !form.is_ascii()
        || ["lv", "rv", "lu", "ru"].iter().any(|pair| form.contains(pair))
        || (form.starts_with(char::is_uppercase) && later_name(form).is_some())
}

/// A test of whether a form's clues rule a folded lemma out. `writes_v` says whether its sentence
/// [shows a `v`](shows_v). The shape of a name counts only if the form `is_new` to the system.
pub(crate) fn lemmas_ruled_out_by(
    form: &str,
    writes_v: bool,
    is_new: bool,
) -> impl Fn(&str) -> bool {
    let lowered: String = form.to_lowercase().nfc().collect();
    let plain = lowered.replace('v', "u");
    let short = LONG_STEMS.iter().filter(|(stem, _)| plain.starts_with(stem));
    let short = Vec::from_iter(short.flat_map(|(_, lemmas)| lemmas.iter().copied()));
    let name = later_name(form).filter(|_| is_new);
    move |lemma| {
        short.contains(&lemma)
            || (writes_v && contradicts_v(&lowered, lemma))
            || name.as_ref().is_some_and(|name| name != lemma)
    }
}

/// After a vowel, a `v` comes and goes within one word: `amo`, `amavi`. After `l` or `r` it belongs
/// to the stem, so `volvit` is of `volvo`, and `voluit` is not.
fn contradicts_v(form: &str, lemma: &str) -> bool {
    let letters: String = form.nfd().filter(char::is_ascii_alphabetic).collect();
    // The `v` of the enclitic `-ve` is not part of the word, unless the lemma has it too.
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

/// A test of which features a macron in a form's ending allows: `puellā` is an ablative. None if the
/// ending has no macron that decides anything.
pub(crate) fn features_allowed_by(form: &str) -> Option<impl Fn(&str) -> bool> {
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
