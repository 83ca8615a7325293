use super::fold;
use crate::corpus::Upos;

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
