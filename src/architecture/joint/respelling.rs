//! Finds the classical spelling of a word as a scribe or an early printer wrote it.
//!
//! Rules propose readings, which must be words of the raw text. The reading that is most frequent in
//! classical Latin, less the cost of its changes, competes with the word as it stands. How far ahead
//! it must be depends on how the rest of the sentence is spelt.

use super::lexicon::Lexicon;
use super::word_counts::Attestation;
use crate::corpus::Scheme;
use crate::text::{Compound, Enclitic};
use crate::vectors::Cursor;

/// Where in a word a rule applies.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Anywhere,
    Start,
    End,
    BeforeVowel,
}
use Position::{Anywhere, BeforeVowel, End, Start};

/// What is written, what it may stand for, where, and a cost in nats. The free changes are the norm in
/// manuscripts; the costly ones are slips of late Latin speech.
const RULES: &[(&str, &str, Position, f32)] = &[
    ("e", "ae", Anywhere, 0.0),
    ("e", "oe", Anywhere, 0.0),
    ("ci", "ti", BeforeVowel, 0.0),
    ("ich", "ih", Anywhere, 0.0),
    ("mpn", "mn", Anywhere, 0.0),
    ("i", "y", Anywhere, 0.0),
    ("y", "i", Anywhere, 0.0),
    ("y", "hy", Start, 0.5),
    ("k", "c", Anywhere, 0.0),
    ("w", "u", Anywhere, 0.5),
    ("mt", "mpt", Anywhere, 0.0),
    ("ms", "mps", Anywhere, 0.0),
    ("np", "mp", Anywhere, 0.5),
    ("nb", "mb", Anywhere, 0.5),
    ("nm", "mm", Anywhere, 0.5),
    ("nq", "mq", Anywhere, 0.5),
    ("mq", "nq", Anywhere, 0.5),
    ("dq", "tq", Anywhere, 0.5),
    ("xs", "x", Anywhere, 0.5),
    ("x", "xs", Anywhere, 0.5),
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
    ("u", "um", End, 2.0),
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
/// Changes that cost more are slips. They are not looked for in an annotated word, nor in a name,
/// since one that no corpus has would be changed into one that some corpus does.
const MAX_USUAL_COST: f32 = 1.0;
/// No Latin word is longer, and the search grows with the length.
const MAX_BYTES: usize = 30;

// Advantages and scores are in nats. These were chosen on the validation sentences of 2020, as they are
// and respelt, and on the development files of LLCT and PROIEL.
/// No reading that is worth a search scores more.
const TOP_SCORE: f32 = 8.0;
/// A word that was never annotated is the likelier to be misspelt.
const NEW_WORD_BONUS: f32 = 1.5;
/// With this advantage or more, a reading marks its sentence as medieval.
const TELLING_ADVANTAGE: f32 = 2.2;
/// The penalty on a slip's advantage, outside a sentence that is known to be medieval.
const SLIP_DOUBT: f32 = 2.5;
/// The advantage of a reading that only its prefix or suffix speaks for.
const UNATTESTED_ADVANTAGE: f32 = 2.1;
/// Beside another word in `-ae`, with which it may agree, an `-e` needs this much less advantage.
const AGREEMENT_BONUS: f32 = 3.0;
/// A word takes `-que` if that form is rarer than the word by less than this.
const MAX_QUE_RARITY: f32 = 5.5;

/// Words that start with `pre` in classical spelling too.
const WITH_PRE: [&str; 6] = ["prec", "preh", "prem", "pren", "pres", "pret"];
const SUFFIXES: [(&str, &str); 5] = [
    ("acio", "atio"),
    ("ancia", "antia"),
    ("anciu", "antiu"),
    ("enci", "enti"),
    ("taciu", "tatiu"),
];

/// What a sentence shows of its spelling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Period {
    Classical,
    Unknown,
    Medieval,
}

impl Period {
    /// The period of a sentence, by a vote among the signs in its words.
    fn of(signs: impl Iterator<Item = Self>) -> Self {
        let vote = |sign| i64::from(sign == Self::Medieval) - i64::from(sign == Self::Classical);
        match signs.map(vote).sum() {
            ..0 => Self::Classical,
            0 => Self::Unknown,
            1.. => Self::Medieval,
        }
    }

    /// The advantage in nats that a reading needs over the word as it stands.
    fn margin(self) -> f32 {
        match self {
            Self::Classical => 6.0,
            Self::Unknown => 2.0,
            Self::Medieval => 1.0,
        }
    }
}

/// A folded word, and the best other reading of it.
#[derive(Debug)]
pub(super) struct Spelling {
    pub(super) folded: String,
    /// If the word is a compound, `folded` is only its first part.
    pub(super) compound: Option<Compound>,
    other: Option<Alternative>,
    /// What the word says of its sentence.
    sign: Period,
}

#[derive(Debug)]
struct Alternative {
    reading: String,
    /// By how many nats this reading scores higher than the word as it stands.
    advantage: f32,
    is_slip: bool,
}

impl Alternative {
    fn advantage_in(&self, period: Period) -> f32 {
        self.advantage - if self.is_slip && period != Period::Medieval { SLIP_DOUBT } else { 0.0 }
    }
}

impl Spelling {
    /// A word that is read as it stands.
    pub(super) fn fixed(folded: String) -> Self {
        Self { folded, compound: None, other: None, sign: Period::Unknown }
    }

    /// A compound, which is read as its first part.
    pub(super) fn of_compound(compound: Compound) -> Self {
        Self { compound: Some(compound), ..Self::fixed(compound.head.to_owned()) }
    }

    fn reading(&self, period: Period, bonus: f32) -> &str {
        let is_ahead = |other: &&Alternative| other.advantage_in(period) + bonus > period.margin();
        self.other.as_ref().filter(is_ahead).map_or(&self.folded, |other| &other.reading)
    }
}

/// The period of a sentence, and what each of its words is read as.
pub(super) fn readings<'a>(words: &[&'a Spelling]) -> (Period, Vec<&'a str>) {
    let period = Period::of(words.iter().map(|word| word.sign));
    let mut readings = Vec::from_iter(words.iter().map(|word| word.reading(period, 0.0)));
    let may_agree = |word: &str| word.ends_with("ae") && word != "quae";
    for (index, word) in words.iter().enumerate().filter(|_| period == Period::Medieval) {
        let neighbours = [index.wrapping_sub(1), index + 1].map(|at| readings.get(at).copied());
        let bolder = word.reading(period, AGREEMENT_BONUS);
        if may_agree(bolder) && neighbours.into_iter().flatten().any(may_agree) {
            readings[index] = bolder;
        }
    }
    (period, readings)
}

impl Lexicon {
    /// A model that has met `-que` only as a word of its own is shown just the host.
    pub(super) fn without_unknown_enclitic(&self, mut folded: String) -> String {
        let frequency = |word: &str| self.word_counts.get(word).frequency;
        let host = folded.strip_suffix(Enclitic::Que.spelling()).filter(|host| {
            self.conventions().scheme == Scheme::Ud
                && self.occurrences(&folded) == 0
                && frequency(host) > frequency(&folded) + 1.0
        });
        folded.truncate(host.map_or(folded.len(), str::len));
        folded
    }

    /// Whether a bare `que` after a folded word is its enclitic, and not `quae`.
    pub(super) fn takes_que(&self, host: &str, period: Period) -> bool {
        let frequency = |word: &str| self.word_counts.get(word).frequency;
        let rarity = || frequency(host) - frequency(&[host, Enclitic::Que.spelling()].concat());
        period == Period::Classical || (period == Period::Unknown && rarity() < MAX_QUE_RARITY)
    }

    pub(super) fn spelling(&self, folded: String, is_name: bool) -> Spelling {
        let que = Enclitic::Que.spelling();
        let count = self.occurrences(&folded);
        let is_new = count == 0;
        let of_host = folded.strip_suffix(que).filter(|host| is_new && host.len() > 2);
        let of_host =
            of_host.and_then(|host| self.attested_reading(host, self.occurrences(host), is_name));
        let others = [
            self.attested_reading(&folded, count, is_name),
            of_host.map(|other| Alternative { reading: other.reading + que, ..other }),
            unattested_reading(&folded).filter(|_| is_new),
        ];
        let other = others.into_iter().flatten().max_by(|a, b| a.advantage.total_cmp(&b.advantage));
        let is_telling =
            |other: &Alternative| other.advantage_in(Period::Unknown) > TELLING_ADVANTAGE;
        // `que` is as often an enclitic that a treebank has split off.
        let sign = match other.as_ref().is_some_and(is_telling) && folded != que {
            true => Period::Medieval,
            false if folded.contains("ae") => Period::Classical,
            false => Period::Unknown,
        };
        Spelling { folded, compound: None, other, sign }
    }

    /// For a word that was annotated `count` times.
    fn attested_reading(&self, word: &str, count: u32, is_name: bool) -> Option<Alternative> {
        if word.len() > MAX_BYTES || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return None;
        }
        let raw = self.word_counts.get(word);
        let own = classical_frequency(count, raw);
        let is_new = count == 0;
        let most = if is_new && !is_name { MAX_COST } else { MAX_USUAL_COST };
        let budget = (TOP_SCORE - own).clamp(0.0, most);
        let mut search =
            Search { lexicon: self, word, raw, budget, reading: String::new(), best: None };
        search.extend(self.word_counts.cursor(), 0, 0.0);
        let bonus = if is_new { NEW_WORD_BONUS } else { 0.0 };
        search.best.map(|best| Alternative { advantage: best.advantage - own + bonus, ..best })
    }
}

/// Roughly the logarithm of a word's count in classical spelling. The raw text has medieval works
/// too, so it counts for much less than the annotated text.
fn classical_frequency(annotated: u32, raw: Attestation) -> f32 {
    let of_raw = 0.05 * (0.6 * raw.frequency).exp();
    (annotated as f32 + of_raw).ln()
}

/// The reading of a rare word with a common prefix or suffix, which no corpus need have.
fn unattested_reading(word: &str) -> Option<Alternative> {
    let rest = word.strip_prefix("pre").filter(|_| !WITH_PRE.iter().any(|it| word.starts_with(it)));
    let mut reading = rest.map_or(word.to_owned(), |rest| ["prae", rest].concat());
    for (written, classical) in SUFFIXES {
        if let Some(at) = reading.rfind(written).filter(|&at| at > 2) {
            reading.replace_range(at..at + written.len(), classical);
        }
    }
    (reading != word).then_some(Alternative {
        reading,
        advantage: UNATTESTED_ADVANTAGE,
        is_slip: false,
    })
}

/// Follows a word through the word counts, and each rule that applies on the way.
struct Search<'a> {
    lexicon: &'a Lexicon,
    word: &'a str,
    raw: Attestation,
    budget: f32,
    /// What the word's start has been read as.
    reading: String,
    /// Its advantage is still an absolute score. The caller subtracts that of the word as it stands.
    best: Option<Alternative>,
}

impl Search<'_> {
    fn extend(&mut self, cursor: Cursor, at: usize, cost: f32) {
        let word = self.word;
        let rest = &word[at..];
        let Some(letter) = rest.get(..1) else { return self.finish(cursor, cost) };
        self.take(cursor, letter, at + 1, cost);
        for &(written, classical, position, price) in RULES {
            // `strip_prefix` calls libc, which for a letter or two costs more than all the rest.
            if !written.bytes().eq(rest.bytes().take(written.len())) {
                continue;
            }
            let after = &rest[written.len()..];
            let applies = match position {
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
        let raw = Attestation::of(Some(code));
        // Most editions normalise, so a word that outnumbers its reading is one of its own: `domine`.
        let doubt = 2.0 * (self.raw.frequency - raw.frequency).max(0.0);
        let advantage =
            classical_frequency(self.lexicon.occurrences(&self.reading), raw) - cost - doubt;
        if self.best.as_ref().is_none_or(|best| advantage > best.advantage) {
            let reading = self.reading.clone();
            self.best = Some(Alternative { reading, advantage, is_slip: cost > MAX_USUAL_COST });
        }
    }
}

fn is_vowel(letter: char) -> bool {
    matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u' | 'y')
}
