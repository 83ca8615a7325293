//! Lemmas that are wrong only because the system spells them by another convention.

use unicode_normalization::UnicodeNormalization;

use crate::metric::percent;

/// A convention's name, and what folding it makes of a character in NFD.
type Convention = (&'static str, fn(char) -> Option<char>);

const CONVENTIONS: [Convention; 4] = [
    ("u/v and i/j", |c| {
        Some(match c {
            'v' => 'u',
            'V' => 'U',
            'j' => 'i',
            'J' => 'I',
            _ => c,
        })
    }),
    // The combining macron and breve.
    ("macrons", |c| Some(c).filter(|c| !matches!(c, '\u{304}' | '\u{306}'))),
    ("homograph digits", |c| Some(c).filter(|&c| !c.is_ascii_digit() && c != '#')),
    ("case", |c| c.to_lowercase().next()),
];

/// How many wrong lemmas each folding would put right, alone and with all the others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recoverable {
    alone: [u64; CONVENTIONS.len()],
    together: u64,
}

impl Recoverable {
    /// Counts one wrong lemma.
    pub fn record(&mut self, gold: &str, wrong: &str) {
        let agree = |conventions: &[Convention]| {
            let fold = |c| conventions.iter().try_fold(c, |c, (_, fold)| fold(c));
            let mut folded = gold.nfd().filter_map(fold).peekable();
            // A lemma that is all digits folds to nothing, and equals no other number for that.
            folded.peek().is_some() && folded.eq(wrong.nfd().filter_map(fold))
        };
        if agree(&CONVENTIONS) {
            self.together += 1;
            for (count, convention) in self.alone.iter_mut().zip(CONVENTIONS) {
                *count += u64::from(agree(&[convention]));
            }
        }
    }

    /// Each convention's name and count, and last the count of lemmas that need several.
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let several = self.together - self.alone.iter().sum::<u64>();
        CONVENTIONS
            .iter()
            .map(|(name, _)| *name)
            .zip(self.alone)
            .chain([("several at once", several)])
    }

    pub(super) fn note(&self, gold_words: u64) -> Option<String> {
        let points = |count| percent(count, gold_words);
        let found = self.counts().filter(|&(_, count)| count > 0);
        let parts: Vec<_> =
            found.map(|(name, count)| format!("{name} {:.2}", points(count))).collect();
        (self.together > 0).then(|| {
            format!(
                "ignoring differences of spelling would add {:.2} lemma points ({}); the score counts them as wrong",
                points(self.together),
                parts.join(", ")
            )
        })
    }
}
