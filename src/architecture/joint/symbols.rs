//! The rows of the network's embedding table.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};

use super::rules::{host, shared_start};

/// The row of whatever has none of its own.
pub(super) const UNKNOWN: i64 = 0;
pub(super) const OF_FORM: usize = 8;
pub(super) const OF_CANDIDATE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Kind {
    Form,
    Beginning,
    Ending,
    Lemma,
    LemmaEnding,
    /// What the lemma lacks of the form.
    Cut,
    /// That, and what it has instead.
    Edit,
}

impl Kind {
    /// How often a symbol must occur, and how many are kept. Whole words count by their tokens,
    /// and parts by the distinct pairs that have them.
    fn limits(self) -> (u32, usize) {
        match self {
            Self::Form | Self::Lemma => (10, 2500),
            Self::Ending => (8, 3000),
            Self::Beginning | Self::LemmaEnding | Self::Cut => (8, 700),
            Self::Edit => (4, 1500),
        }
    }
}

/// A kind, and a text in two parts.
type Symbol<'a> = (Kind, &'a str, &'a str);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Symbols {
    /// In the order of their rows.
    all: Vec<(Kind, String, String)>,
    /// The row for each symbol's hash, which can be looked up without copying the symbol's text.
    #[serde(skip)]
    rows: OnceLock<foldhash::HashMap<u64, i64>>,
}

impl Symbols {
    /// From the count of each pair of a form and a lemma.
    pub(super) fn learn(pairs: &BTreeMap<(&str, &str), u32>) -> Self {
        let mut counts = HashMap::<Symbol, u32>::new();
        for (&(form, lemma), &count) in pairs {
            for symbol in of_form(form).into_iter().chain(of_candidate(host(form, lemma), lemma)) {
                *counts.entry(symbol).or_default() +=
                    if matches!(symbol.0, Kind::Form | Kind::Lemma) { count } else { 1 };
            }
        }
        let mut ranked = Vec::from_iter(counts);
        ranked.sort_unstable_by_key(|&(symbol, count)| (symbol.0, Reverse(count), symbol));
        let mut kept = Vec::new();
        for of_kind in ranked.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (min_count, most) = of_kind[0].0.0.limits();
            let frequent = of_kind.iter().take(most).filter(|&&(_, count)| count >= min_count);
            kept.extend(frequent.map(|&((kind, a, b), _)| (kind, a.to_owned(), b.to_owned())));
        }
        kept.sort_unstable();
        Self { all: kept, rows: OnceLock::new() }
    }

    pub(super) fn rows(&self) -> usize {
        1 + self.all.len()
    }

    /// The form's own row comes first.
    pub(super) fn of_form(&self, form: &str) -> [i64; OF_FORM] {
        of_form(form).map(|symbol| self.row(symbol))
    }

    /// The lemma's own row comes first.
    pub(super) fn of_candidate(&self, base: &str, lemma: &str) -> [i64; OF_CANDIDATE] {
        of_candidate(base, lemma).map(|symbol| self.row(symbol))
    }

    fn row(&self, symbol: Symbol) -> i64 {
        let hash = |symbol: Symbol| FixedState::default().hash_one(symbol);
        let hashes = self.all.iter().map(|(kind, a, b)| hash((*kind, a, b)));
        let rows = self.rows.get_or_init(|| hashes.zip(UNKNOWN + 1..).collect());
        rows.get(&hash(symbol)).copied().unwrap_or(UNKNOWN)
    }
}

fn of_form(form: &str) -> [Symbol<'_>; OF_FORM] {
    let host = host(form, "");
    let beginning = |length| (Kind::Beginning, &form[..form.floor_char_boundary(length)], "");
    let [one, two, three, four, five] =
        [1, 2, 3, 4, 5].map(|length| (Kind::Ending, last(host, length), ""));
    [(Kind::Form, form, ""), beginning(2), beginning(3), one, two, three, four, five]
}

fn of_candidate<'a>(base: &'a str, lemma: &'a str) -> [Symbol<'a>; OF_CANDIDATE] {
    let kept = shared_start(base, lemma);
    let cut = &base[kept..];
    let added = &lemma[kept..];
    let [two, three] = [2, 3].map(|length| (Kind::LemmaEnding, last(lemma, length), ""));
    [(Kind::Lemma, lemma, ""), two, three, (Kind::Cut, cut, ""), (Kind::Edit, cut, added)]
}

fn last(word: &str, bytes: usize) -> &str {
    &word[word.floor_char_boundary(word.len().saturating_sub(bytes))..]
}
