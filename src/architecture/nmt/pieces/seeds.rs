//! The text that pieces are learnt from, and the large set of pieces that training starts with.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use unicode_script::{Script, UnicodeScript};

use super::{START, Scored};

// SentencePiece's defaults.
const MAX_CHARACTERS: usize = 16;
const MAX_SEEDS: usize = 1_000_000;
/// The share of all characters in the text that the counted ones must cover.
const COVERAGE: f64 = 0.9995;

/// SentencePiece takes `<s>` and `</s>` for its own symbols, and reads each as one character that
/// is in no piece. No form holds a tab.
const BOUNDARY: char = '\t';

/// What follows the last word of a line.
const LINE_END: char = '\n';

/// Lines of words, kept as counts.
#[derive(Debug, Default)]
pub(super) struct Corpus {
    /// Each word starts with [`START`].
    words: BTreeMap<String, Occurrences>,
}

/// How often a string occurs, and which characters follow it.
#[derive(Debug, Default)]
struct Occurrences {
    count: u64,
    followers: BTreeSet<char>,
}

/// The characters of a corpus with their counts, the most frequent first.
#[derive(Debug)]
pub(super) struct Alphabet {
    /// Those that together reach the [`COVERAGE`].
    pub(super) common: Vec<(char, u64)>,
    /// The others, which training takes as unknown.
    pub(super) rare: Vec<(char, u64)>,
}

impl Corpus {
    /// Adds a line. `None` is the symbol for the start or the end of a sentence.
    pub(super) fn add_line(&mut self, words: &[Option<&str>]) {
        for (index, word) in words.iter().enumerate() {
            let text = match word {
                Some(word) => format!("{START}{word}"),
                None => format!("{START}{BOUNDARY}"),
            };
            let occurrences = self.words.entry(text).or_default();
            occurrences.count += 1;
            occurrences.followers.insert(if index + 1 < words.len() { START } else { LINE_END });
        }
    }

    /// The distinct words with their counts.
    pub(super) fn words(&self) -> impl Iterator<Item = (&str, f64)> {
        self.words.iter().map(|(word, occurrences)| (word.as_str(), occurrences.count as f64))
    }

    pub(super) fn alphabet(&self) -> Alphabet {
        let mut counts = BTreeMap::<char, u64>::new();
        for (word, occurrences) in &self.words {
            for character in word.chars() {
                *counts.entry(character).or_default() += occurrences.count;
            }
        }
        let total: u64 = counts.values().sum();
        let mut ranked = Vec::from_iter(counts);
        ranked.sort_by_key(|&(_, count)| Reverse(count));

        let mut alphabet = Alphabet { common: Vec::new(), rare: Vec::new() };
        let mut covered = 0;
        for (character, count) in ranked {
            let is_common = (covered as f64) < COVERAGE * total as f64;
            covered += count;
            match character {
                BOUNDARY => {}
                _ if is_common => alphabet.common.push((character, count)),
                _ => alphabet.rare.push((character, count)),
            }
        }
        alphabet
    }

    /// The common characters, and the substrings that go on in two or more ways. Those are the inner
    /// nodes of the text's suffix tree. Each starts with a probability by the characters that it covers.
    pub(super) fn seeds(&self, alphabet: &Alphabet) -> Vec<Scored> {
        let common = BTreeSet::from_iter(alphabet.common.iter().map(|&(character, _)| character));
        let mut substrings = BTreeMap::<&str, Occurrences>::new();
        for (word, of_word) in &self.words {
            for (start, _) in word.char_indices() {
                for piece in possible_pieces(&word[start..], &common) {
                    let occurrences = substrings.entry(piece).or_default();
                    occurrences.count += of_word.count;
                    match word[start + piece.len()..].chars().next() {
                        Some(next) => occurrences.followers.extend([next]),
                        None => occurrences.followers.extend(&of_word.followers),
                    }
                }
            }
        }
        let mut branching = Vec::new();
        for (piece, Occurrences { count, followers }) in substrings {
            let length = piece.chars().count() as u64;
            if length > 1 && followers.len() > 1 {
                branching.push((piece.to_owned(), count * length));
            }
        }
        branching.sort_by_key(|&(_, covered)| Reverse(covered));

        let characters = alphabet.common.iter().map(|&(one, count)| (one.to_string(), count));
        let seeds = Vec::from_iter(characters.chain(branching).take(MAX_SEEDS));
        let total: u64 = seeds.iter().map(|(_, covered)| covered).sum();
        let score = |covered: u64| (covered as f64 / total as f64).ln();
        seeds.into_iter().map(|(piece, covered)| (piece, score(covered))).collect()
    }
}

/// The beginnings of a text that may be a piece: of common characters, and all in one script.
fn possible_pieces<'a>(text: &'a str, common: &BTreeSet<char>) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut script = None;
    for (at, character) in text.char_indices().take(MAX_CHARACTERS) {
        // The start mark goes with any script, and a combining mark with that of its letter.
        let has_script = character != START && character.script() != Script::Inherited;
        let is_foreign =
            has_script && *script.get_or_insert(character.script()) != character.script();
        if is_foreign || !common.contains(&character) {
            break;
        }
        pieces.push(&text[..at + character.len_utf8()]);
    }
    pieces
}
