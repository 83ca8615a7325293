//! Latin's enclitics, and every rule that recognises one from its spelling.

use super::skeleton::push_skeleton;
use super::spelling::fold;
use crate::corpus::{Labels, Task, Upos};

/// The words that `cum` follows.
const BEFORE_CUM: [&str; 9] = ["me", "te", "se", "nobis", "uobis", "quo", "qua", "qui", "quibus"];

/// Ablatives that only seem to end in `-ue` or `-ne`, and that [`is_nasal_stem`] does not cover.
const OWN_ENDINGS: [&str; 4] = ["boue", "carne", "ioue", "niue"];

/// A word that is written as one with the word before it. EvaLatin 2020 leaves it there, and most
/// treebanks split it off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enclitic {
    /// "And".
    Que,
    /// "Or".
    Ue,
    /// It marks a question.
    Ne,
    /// "With", after a pronoun.
    Cum,
    /// `est`, after a vowel or an `m`.
    St,
}

impl Enclitic {
    /// All of them.
    pub const ALL: [Self; 5] = [Self::Que, Self::Ue, Self::Ne, Self::Cum, Self::St];

    /// The enclitic that a split-off word is, in any spelling and with or without a hyphen.
    pub fn of(word: &str) -> Option<Self> {
        let folded = fold(word.trim_start_matches('-'));
        Self::ALL.into_iter().find(|enclitic| enclitic.spelling() == folded)
    }

    /// The enclitic that a word is, if it is marked as one: by a hyphen, or because it `is_attached`
    /// as a later word of a multiword token. A bare `que` or `ue` may be a medieval `quae` or `uae`.
    pub(crate) fn marked(word: &str, is_attached: bool) -> Option<Self> {
        if !is_attached && !word.starts_with('-') {
            return None;
        }
        // Some treebanks split `nec` into `ne` and `c`.
        if fold(word.trim_start_matches('-')) == "c" { Some(Self::Que) } else { Self::of(word) }
    }

    /// The host and the enclitic of a word with these labels, if it has one. `st` is not looked for.
    pub fn on<'a>(word: &'a str, labels: &Labels) -> Option<(&'a str, Self)> {
        if !word.ends_with(['e', 'E', 'm', 'M']) {
            return None;
        }
        let folded = fold(word);
        let enclitic = [Self::Que, Self::Ue, Self::Ne, Self::Cum]
            .into_iter()
            .find(|it| folded.ends_with(it.spelling()))?;
        let host = folded.strip_suffix(enclitic.spelling()).filter(|host| !host.is_empty())?;
        let lemma = fold(labels.get(Task::Lemma)?);
        let is_noun = matches!(labels.upos(), Some(Upos::Noun | Upos::Propn));
        // `aeque` and `graue` have these letters in their lemmas, and so do `quisque` and `nonne`.
        let is_in_lemma = starts_alike(&lemma, &folded[..folded.len() - 1])
            || lemma.ends_with(enclitic.spelling());
        let is_one = match enclitic {
            Self::Cum => BEFORE_CUM.contains(&host) && !lemma.contains("cu"),
            _ if is_in_lemma || OWN_ENDINGS.contains(&&*folded) || host.len() < 2 => false,
            Self::Ne => !(is_noun && is_nasal_stem(host, &lemma)) && lemma != "bonus",
            _ => true,
        };
        let length = word.len().checked_sub(enclitic.spelling().len())?;
        let (host, written) = word.split_at_checked(length)?;
        (is_one && written.is_ascii()).then_some((host, enclitic))
    }

    /// The conjunction that a word is, if a treebank has split it off this host and left no sign of it.
    pub fn split_off(host: &str, word: &str) -> Option<Self> {
        match word {
            "que" => Some(Self::Que),
            "ue" | "ve" => Some(Self::Ue),
            "c" if host.eq_ignore_ascii_case("ne") => Some(Self::Que),
            _ => None,
        }
    }

    /// Its lemma and its tag, unless those depend on the sentence.
    pub fn labels(self) -> Option<Labels> {
        Some(Labels::new(self.spelling(), self.upos()?))
    }

    /// Its folded spelling.
    pub const fn spelling(self) -> &'static str {
        match self {
            Self::Que => "que",
            Self::Ue => "ue",
            Self::Ne => "ne",
            Self::Cum => "cum",
            Self::St => "st",
        }
    }

    /// Its tag, unless that depends on the sentence. Its lemma is then its spelling.
    pub fn upos(self) -> Option<Upos> {
        match self {
            Self::Que | Self::Ue => Some(Upos::Cconj),
            Self::Ne => Some(Upos::Part),
            Self::Cum => Some(Upos::Adp),
            Self::St => None,
        }
    }
}

/// Whether a lemma has this start in some spelling, as `aeternus` has that of the medieval `eterne`.
fn starts_alike(lemma: &str, start: &str) -> bool {
    let [lemma, start] = [lemma, start].map(|word| {
        let mut skeleton = String::new();
        push_skeleton(word, &mut skeleton);
        skeleton
    });
    lemma.starts_with(&start)
}

/// Whether what stands before `ne` is the start of a noun's ablative: `ratio-ne`, `homi-ne`, `nomi-ne`.
fn is_nasal_stem(host: &str, lemma: &str) -> bool {
    // The two may be spelt differently before that: `tegmine` is of `tegimen`.
    let endings: &[_] = match host.chars().next_back() {
        Some('o') => &["o", "on"],
        Some('i') => &["o", "en", "guis"],
        _ => &[],
    };
    endings.iter().any(|ending| lemma.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_enclitic_is_what_the_lemma_does_not_account_for() {
        let host = |pair: &'static str| {
            let (word, lemma) = pair.split_once('/').unwrap();
            let tag = match lemma {
                "ego" => Upos::Pron,
                "uideo" => Upos::Verb,
                _ => Upos::Noun,
            };
            Enclitic::on(word, &Labels::new(lemma, tag)).map(|(host, _)| host)
        };
        let with = "populusque/populus equusque/equus plusve/multus tecum/tu videsne/uideo tune/tu \
                    egone/ego mihine/ego vidistine/uideo";
        let hosts = with.split(' ').filter_map(host);
        assert!(hosts.eq("populus equus plus te vides tu ego mihi vidisti".split(' ')));
        let without = "atque/atque quaeque/quisque aeque/aequus grave/grauis homine/homo nomine/nomen \
                       ratione/ratio solucione/solutio tegmine/tegimen sanguine/sanguis fine/finis sine/sine bene/bene Iove/Iuppiter locum/locus \
                       eterne/aeternus pene/poena";
        assert_eq!(without.split(' ').find_map(host), None);
    }
}
