use super::fold;
use crate::corpus::{Labels, Upos};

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
