//! Names and acclamations of late and medieval Latin, which classical training data lacks.

use super::spelling::fold;
use crate::corpus::{Labels, Upos};

/// What Germanic names end in before their `-us`. Classical text would suggest `-o` or `-ius`.
const NAME_STEMS: &str = "ald ard bert brand elm frid fred mund old pert prand rad ulf";

/// The Hebrew and Greek acclamations of the liturgy, with their lemmas. No annotated text has them.
const ACCLAMATIONS: [(&str, &str); 8] = [
    ("alleluia", "alleluia"),
    ("amen", "amen"),
    ("eleison", "eleison"),
    ("halleluia", "alleluia"),
    ("hosanna", "hosanna"),
    ("kyrie", "kyrie"),
    ("maranatha", "maranatha"),
    ("osanna", "hosanna"),
];

/// The labels of a folded word, if it is one of the [`ACCLAMATIONS`].
pub(crate) fn acclamation(word: &str) -> Option<Labels> {
    let (_, lemma) = ACCLAMATIONS.iter().find(|(form, _)| *form == word)?;
    Some(Labels::new(*lemma, Upos::Intj))
}

/// The only lemma of a folded form that prayers and greetings often have, and that no rule for endings
/// leads to.
pub(crate) fn only_lemma(form: &str) -> Option<&'static str> {
    match form {
        "quaesumus" => Some("quaeso"),
        "haue" | "hauete" => Some("aueo"),
        _ => None,
    }
}

/// Whether the folded word at a position is `imo` as scribes and early printers spell the particle
/// `immo`. The ablative of `imus` has a preposition before it, or a noun in its case nearby.
pub(crate) fn is_immo(words: &[&str], at: usize) -> bool {
    const PREPOSITIONS: [&str; 7] = ["a", "ab", "de", "e", "ex", "in", "sub"];
    /// Verse puts a word or two between an adjective and its noun.
    const REACH: usize = 3;
    if words[at] != "imo" {
        return false;
    }
    let is_like_ablative = |word: &&str| {
        let word = word.strip_suffix("que").unwrap_or(word);
        word.len() > 3 && word.ends_with(['e', 'o', 'u'])
    };
    let before = &words[at.saturating_sub(REACH)..at];
    let after = &words[at + 1..words.len().min(at + 1 + REACH)];
    let has_preposition = before.last().is_some_and(|word| PREPOSITIONS.contains(word));
    let is_reinforced =
        after.first().is_some_and(|word| ["uero", "etiam", "potius"].contains(word));
    !has_preposition && (is_reinforced || !before.iter().chain(after).any(is_like_ablative))
}

/// The lemma of a post-classical name, such as `Gerardo`, which a model of classical text gets wrong.
pub(super) fn later_name(form: &str) -> Option<String> {
    if ["iesu", "jesu"].iter().any(|it| form.eq_ignore_ascii_case(it)) {
        return Some("iesus".into());
    }
    let stem = ["i", "o", "um"].iter().find_map(|ending| form.strip_suffix(ending))?;
    let is_second_part = |part| stem.strip_suffix(part).is_some_and(|first| first.len() > 1);
    (form.starts_with(char::is_uppercase) && NAME_STEMS.split(' ').any(is_second_part))
        .then(|| fold(stem) + "us")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imo_is_the_particle_unless_it_has_a_preposition_or_a_noun() {
        let verdict = |sentence: &str| {
            let words = Vec::from_iter(sentence.split(' '));
            is_immo(&words, words.iter().position(|&word| word == "imo").unwrap())
        };
        assert_eq!(["imo uero errat", "non tacet imo clamat"].map(verdict), [true; 2]);
        assert_eq!(["ab imo uenit", "imo trahens pectore uocem"].map(verdict), [false; 2]);
    }

    #[test]
    fn a_later_name_is_of_the_second_declension() {
        assert_eq!(later_name("Godefridi").as_deref(), Some("godefridus"));
        assert_eq!(["Catoni", "Mundo", "retardo"].map(later_name), [None, None, None]);
    }
}
