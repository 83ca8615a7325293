//! Where a capital letter decides a word's lemma, against all that the annotated text has taught.

use super::analysis::{Analysis, Candidate};
use super::lemma_list::is_listed_name;
use super::lexicon::{Lexicon, TAGS};
use crate::corpus::{AllowedLemma, Upos};

/// A word with a capital in less than this share of its uses in the raw text is no name there.
const MIN_CAPITALS_OF_NAME: f32 = 0.2;

/// A capital letter, in a word that is not all in capitals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Capital {
    AtStartOfSentence,
    InsideSentence,
}

impl Capital {
    /// That of a word with this [`casing`](super::batch::casing).
    pub(super) fn of(casing: usize) -> Option<Self> {
        match casing {
            1 => Some(Self::InsideSentence),
            2 => Some(Self::AtStartOfSentence),
            _ => None,
        }
    }
}

/// How a form is read if it has a capital.
pub(super) struct Capitalised {
    /// It replaces the form's usual analysis.
    pub(super) analysis: Analysis,
    /// The only lemma that the word may get. A name has its tag too, or the network would keep that
    /// of the common word.
    pub(super) allowed: AllowedLemma,
}

impl Lexicon {
    /// How a form is read if the word has a capital. Most forms are read as usual, and give none.
    pub(super) fn analyse_capitalised(
        &self,
        usual: &Analysis,
        capital: Capital,
    ) -> Option<Capitalised> {
        let (lemma, upos) = match (&*usual.form, capital) {
            // Classical text has more birds and grandfathers than greetings, but not with a capital.
            ("aue", _) => ("aueo", None),
            (form, Capital::InsideSentence) if self.hides_name(usual) => (form, Some(Upos::Propn)),
            _ => return None,
        };
        Some(Capitalised {
            analysis: self.analyse_among(&usual.form, &[lemma]),
            allowed: AllowedLemma { lemma: lemma.to_owned(), upos },
        })
    }

    /// Whether a form is a name in the raw text and the lemma list, but in the annotated text only a
    /// form of common words, as `maria` is of `mare`. The network would not consider the name.
    fn hides_name(&self, analysis: &Analysis) -> bool {
        let is_name = |word: &str| self.word_counts.get(word).capitals >= MIN_CAPITALS_OF_NAME;
        let is_common = |Candidate { lemma, own, .. }: &Candidate| {
            let mut tags = own.iter().map(|&(column, _)| Upos::ALL[usize::from(column) % TAGS]);
            !is_name(lemma) && tags.all(|tag| tag != Upos::Propn)
        };
        let annotated = || analysis.candidates.iter().filter(|it| !it.own.is_empty());
        let classes = || self.lemma_list.as_ref()?.near(&analysis.form).get(&analysis.form);
        // A lone capital, such as `I`, is a numeral or an initial.
        analysis.form.len() > 1
            && annotated().next().is_some()
            && annotated().all(is_common)
            && is_name(&analysis.form)
            && classes().is_some_and(is_listed_name)
    }
}
