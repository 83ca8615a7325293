//! Finds the classical spelling of a word as a scribe or an early printer wrote it.
//!
//! Rules propose readings, which must be words of the raw text. The reading that is most frequent in
//! classical Latin, less the cost of its changes, competes with the word as it stands. How far ahead
//! it must be depends on how the rest of the sentence is spelt.

use super::census::Attestation;
use super::lexicon::Lexicon;
use crate::corpus::Scheme;
use crate::text::Enclitic;
use crate::vectors::Cursor;

/// Where in a word a rule applies.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Anywhere,
    Start,
    End,
    BeforeVowel,
}
use Place::{Anywhere, BeforeVowel, End, Start};

/// What is written, what it may stand for, where, and a cost in nats. The free ones are the norm in
/// manuscripts; the dear ones are slips of late Latin speech.
const RULES: [(&str, &str, Place, f32); 44] = [
    ("e", "ae", Anywhere, 0.0),
    ("e", "oe", Anywhere, 0.0),
    ("ci", "ti", BeforeVowel, 0.0),
    ("ch", "h", Anywhere, 0.0),
    ("mpn", "mn", Anywhere, 0.0),
    ("i", "y", Anywhere, 0.0),
    ("y", "i", Anywhere, 0.0),
    ("k", "c", Anywhere, 0.0),
    ("w", "u", Anywhere, 0.5),
    ("mt", "mpt", Anywhere, 0.0),
    ("ms", "mps", Anywhere, 0.0),
    ("np", "mp", Anywhere, 0.5),
    ("nb", "mb", Anywhere, 0.5),
    ("nm", "mm", Anywhere, 0.5),
    ("nq", "mq", Anywhere, 0.5),
    ("mq", "nq", Anywhere, 0.5),
    ("oe", "ae", Anywhere, 0.5),
    ("oe", "e", Anywhere, 1.0),
    ("ae", "oe", Anywhere, 1.0),
    ("ae", "e", Anywhere, 1.5),
    ("ti", "ci", BeforeVowel, 1.0),
    ("c", "ch", Anywhere, 1.0),
    ("ch", "c", Anywhere, 1.0),
    ("t", "th", Anywhere, 1.0),
    ("th", "t", Anywhere, 1.0),
    ("f", "ph", Anywhere, 0.5),
    ("ph", "f", Anywhere, 1.0),
    ("ii", "i", Anywhere, 1.5),
    ("", "h", Start, 1.5),
    ("h", "", Start, 1.5),
    ("t", "d", End, 2.0),
    ("d", "t", End, 2.0),
    ("b", "u", BeforeVowel, 2.0),
    ("u", "b", BeforeVowel, 2.5),
    ("pt", "bt", Anywhere, 1.5),
    ("bt", "pt", Anywhere, 1.5),
    ("qu", "c", Anywhere, 2.5),
    ("c", "qu", BeforeVowel, 2.5),
    ("s", "x", Anywhere, 2.5),
    ("x", "s", Anywhere, 2.5),
    ("e", "i", Anywhere, 3.0),
    ("i", "e", Anywhere, 3.0),
    ("o", "u", Anywhere, 3.0),
    ("u", "o", Anywhere, 3.0),
];
/// A consonant that is doubled, or single for double.
const DOUBLING: f32 = 2.0;
const MAX_COST: f32 = 4.5;
/// A name that no corpus has would be changed into one that some corpus does.
const MAX_COST_IN_NAME: f32 = 1.0;
/// No Latin word is longer, and the search grows with the length.
const MAX_BYTES: usize = 30;

/// What a sentence shows of its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Period {
    Classical,
    Unknown,
    Medieval,
}

impl Period {
    /// That of a sentence, from the signs in its words.
    pub(super) fn of(signs: impl Iterator<Item = Self>) -> Self {
        let vote = |sign| i64::from(sign == Self::Medieval) - i64::from(sign == Self::Classical);
        match signs.map(vote).sum() {
            ..0 => Self::Classical,
            0 => Self::Unknown,
            1.. => Self::Medieval,
        }
    }

    /// The lead in nats that a reading needs over the word as it stands.
    fn margin(self) -> f32 {
        match self {
            Self::Classical => 6.0,
            Self::Unknown => 2.5,
            Self::Medieval => 0.0,
        }
    }
}

/// A folded word, and the best other reading of it.
#[derive(Debug)]
pub(super) struct Spelling {
    folded: String,
    /// With its lead over the word as it stands.
    other: Option<(String, f32)>,
    /// What the word says of its sentence.
    pub(super) sign: Period,
}

impl Spelling {
    /// A word that is read as it stands.
    pub(super) fn fixed(folded: String) -> Self {
        Self { folded, other: None, sign: Period::Unknown }
    }

    pub(super) fn reading(&self, period: Period) -> &str {
        let other = self.other.as_ref().filter(|(_, lead)| *lead > period.margin());
        other.map_or(&self.folded, |(reading, _)| reading)
    }
}

impl Lexicon {
    /// A model that has met `-que` only as a word of its own is shown just the host.
    pub(super) fn without_unknown_enclitic(&self, mut folded: String) -> String {
        let frequency = |word: &str| self.census.get(word).frequency;
        let host = folded.strip_suffix(Enclitic::Que.spelling()).filter(|host| {
            self.conventions().scheme == Scheme::Ud
                && self.occurrences(&folded) == 0
                && frequency(host) > frequency(&folded) + 1.0
        });
        folded.truncate(host.map_or(folded.len(), str::len));
        folded
    }

    pub(super) fn spelling(&self, folded: String, is_name: bool) -> Spelling {
        let budget = if is_name { MAX_COST_IN_NAME } else { MAX_COST };
        let que = Enclitic::Que.spelling();
        let host = folded
            .strip_suffix(que)
            .filter(|host| host.len() > 2 && self.occurrences(&folded) == 0);
        let other = match host {
            Some(host) => self.other_reading(host, budget).map(|(it, lead)| (it + que, lead)),
            None => self.other_reading(&folded, budget),
        };
        // `que` is as often an enclitic that a treebank has split off.
        let sign = match &other {
            Some((_, lead)) if *lead > 2.5 && folded != que => Period::Medieval,
            _ if folded.contains("ae") => Period::Classical,
            _ => Period::Unknown,
        };
        Spelling { folded, other, sign }
    }

    fn other_reading(&self, word: &str, budget: f32) -> Option<(String, f32)> {
        if word.len() > MAX_BYTES || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return None;
        }
        let own = self.classical_frequency(word, self.census.get(word));
        // Nothing is frequent enough to pay for more.
        let budget = budget.min(8.0_f32 - own).max(0.0);
        let mut search = Search { lexicon: self, word, budget, reading: String::new(), best: None };
        search.extend(self.census.cursor(), 0, 0.0);
        search.best.map(|(reading, score)| (reading, score - own))
    }

    /// Roughly the logarithm of a word's count in classical spelling. The raw text has medieval works
    /// too, so it counts for much less than the annotated text.
    fn classical_frequency(&self, word: &str, raw: Attestation) -> f32 {
        let of_raw = 0.05 * (0.6 * raw.frequency).exp();
        (self.occurrences(word) as f32 + of_raw).ln()
    }
}

/// Follows a word through the census, and each rule that applies on the way.
struct Search<'a> {
    lexicon: &'a Lexicon,
    word: &'a str,
    budget: f32,
    /// What the word's start has been read as.
    reading: String,
    best: Option<(String, f32)>,
}

impl Search<'_> {
    fn extend(&mut self, cursor: Cursor, at: usize, cost: f32) {
        let word = self.word;
        let rest = &word[at..];
        let Some(letter) = rest.get(..1) else { return self.finish(cursor, cost) };
        self.take(cursor, letter, at + 1, cost);
        for (written, classical, place, price) in RULES {
            let Some(after) = rest.strip_prefix(written) else { continue };
            let applies = match place {
                Anywhere => true,
                Start => at == 0 && self.reading.is_empty(),
                End => after.is_empty(),
                BeforeVowel => after.starts_with(is_vowel),
            };
            if applies {
                self.take(cursor, classical, at + written.len(), cost + price);
            }
        }
        if at > 0 && !letter.starts_with(is_vowel) && cost + DOUBLING <= self.budget {
            match rest[1..].starts_with(letter) {
                true => self.take(cursor, letter, at + 2, cost + DOUBLING),
                false => self.take(cursor, &letter.repeat(2), at + 1, cost + DOUBLING),
            }
        }
    }

    /// Adds letters to the reading, and goes on from `at`.
    fn take(&mut self, cursor: Cursor, letters: &str, at: usize, cost: f32) {
        if cost <= self.budget
            && let Some(cursor) = cursor.after(letters)
        {
            self.reading.push_str(letters);
            self.extend(cursor, at, cost);
            self.reading.truncate(self.reading.len() - letters.len());
        }
    }

    fn finish(&mut self, cursor: Cursor, cost: f32) {
        let Some(code) = cursor.number().filter(|_| self.reading != self.word) else { return };
        let score =
            self.lexicon.classical_frequency(&self.reading, Attestation::of(Some(code))) - cost;
        if self.best.as_ref().is_none_or(|(_, best)| score > *best) {
            self.best = Some((self.reading.clone(), score));
        }
    }
}

fn is_vowel(letter: char) -> bool {
    matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u' | 'y')
}
