//! Finds protected text in another text. Stretches of words are compared by their letters alone, so
//! it does not matter where either text breaks its words or its sentences.

use std::hash::Hasher;
use std::ops::Range;

use fnv::{FnvHashMap, FnvHashSet, FnvHasher};

use super::Words;
use super::variants::Concordance;

/// Two texts overlap where they share this many words in a row. Stock phrases are shorter.
pub const RUN_WORDS: usize = 8;

/// They also overlap where a whole sentence of this many words stands in the protected text.
/// EvaLatin's training and test texts, which are different works, share sentences of up to three.
pub const SENTENCE_WORDS: usize = 4;

/// A text with a greater share of its words in common is taken for an edition or a part of the other.
/// Aquinas, who quotes the same verses in all his books, reaches 0.5%.
pub const SAME_WORK: f64 = 0.02;

/// So many different sentences are no chance. No file of LASLA or the ITTB shares over five.
const MANY_SENTENCES: usize = 10;

/// Variant readings of a passage are sought up to so many words before and after it.
const LONGEST_VARIANT: usize = 100;

/// No Latin word is longer. The search leaves a stretch after so many letters without a match.
const LONGEST_WORD: usize = 24;

/// Some words in a row of a protected text.
#[derive(Clone, Copy, Debug, Default)]
struct Stretch {
    words: usize,
    is_sentence: bool,
}

/// Some words of the searched text, and the hash of their letters.
type Match = (Range<usize>, u64);

/// Texts that no model may learn.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// Each stretch of up to [`RUN_WORDS`] words, by the hash of its letters.
    stretches: FnvHashMap<u64, Stretch>,
    concordance: Concordance,
}

/// What a text has in common with the protected ones.
#[derive(Clone, Debug, Default)]
pub struct Overlap {
    /// For each of its words, whether it lies in a shared stretch.
    pub covered: Vec<bool>,
    /// The hashes of those stretches.
    shared: FnvHashSet<u64>,
}

impl Guard {
    /// Adds a text.
    pub fn protect(&mut self, text: &Words) {
        self.concordance.add(text);
        for (words, hash) in stretches(text) {
            let stretch = self.stretches.entry(hash).or_default();
            stretch.words = stretch.words.max(words.len());
        }
        for sentence in text.sentences() {
            let stretch = self.stretches.get_mut(&hash(text.letters(sentence)));
            stretch.into_iter().for_each(|stretch| stretch.is_sentence = true);
        }
    }

    /// Searches a text for the protected ones.
    pub fn search(&self, text: &Words) -> Overlap {
        let mut overlap = Overlap { covered: vec![false; text.count()], ..Overlap::default() };
        let mut quoted = Vec::new();
        for start in 0..text.count() {
            self.search_from(start, text, &mut overlap, &mut quoted);
        }
        self.search_short_sentences(text, &mut overlap, quoted);
        overlap
    }

    /// For each sentence of a text, whether it shares a stretch with a protected text, or is a
    /// variant reading of one.
    pub fn overlapping(&self, text: &Words) -> Vec<bool> {
        let covered = self.search(text).covered;
        let sentences = Vec::from_iter(text.sentences());
        let mut overlaps =
            Vec::from_iter(sentences.iter().map(|words| covered[words.clone()].contains(&true)));
        // A text that has much of a protected one may have its sentences in any order. In another,
        // a variant reading far from any shared stretch is more likely a formula.
        let shared = covered.iter().filter(|&&is_shared| is_shared).count();
        let is_edition = shared as f64 > SAME_WORK * covered.len() as f64;
        let mut mark_variants = |order: &mut dyn Iterator<Item = usize>| {
            let mut words_since_overlap = usize::MAX;
            for index in order {
                let words = &sentences[index];
                if !overlaps[index] && (is_edition || words_since_overlap <= LONGEST_VARIANT) {
                    overlaps[index] = self.concordance.has_variant_of(text, words.clone());
                }
                words_since_overlap = match overlaps[index] {
                    true => 0,
                    false => words_since_overlap.saturating_add(words.len()),
                };
            }
        };
        mark_variants(&mut (0..sentences.len()));
        if !is_edition {
            mark_variants(&mut (0..sentences.len()).rev());
        }
        overlaps
    }

    /// For each sentence of a text, whether a model may learn it. That is stricter than
    /// [`overlapping`](Self::overlapping): a few words between two overlaps go too, since a
    /// sentence so short cannot be recognised once an edition has changed a word of it.
    pub fn admit(&self, text: &Words) -> Vec<bool> {
        let overlaps = self.overlapping(text);
        let sentences = Vec::from_iter(text.sentences());
        let mut admitted = Vec::from_iter(overlaps.iter().map(|overlaps| !overlaps));
        let found = Vec::from_iter((0..sentences.len()).filter(|&index| overlaps[index]));
        for pair in found.windows(2) {
            let between = pair[0] + 1..pair[1];
            if sentences[pair[1]].start - sentences[pair[0]].end <= SENTENCE_WORDS {
                admitted[between].fill(false);
            }
        }
        admitted
    }

    /// Finds the runs that start at a word. Shorter protected sentences that do go into `quoted`.
    fn search_from(
        &self,
        start: usize,
        text: &Words,
        overlap: &mut Overlap,
        quoted: &mut Vec<Match>,
    ) {
        let mut hasher = FnvHasher::default();
        // A word that the text has cut into pieces matches only at its last piece.
        let mut unmatched_letters = 0;
        for last in start..text.count() {
            let letters = text.letters(last..last + 1);
            hasher.write(letters);
            let hash = hasher.finish();
            let stretch = self.stretches.get(&hash);
            unmatched_letters = stretch.map_or(unmatched_letters + letters.len(), |_| 0);
            match stretch {
                Some(Stretch { words: RUN_WORDS, .. }) => overlap.add(start..last + 1, hash),
                Some(Stretch { words: SENTENCE_WORDS.., is_sentence: true }) => {
                    quoted.push((start..last + 1, hash));
                }
                _ => {}
            }
            if unmatched_letters > LONGEST_WORD {
                break;
            }
        }
    }

    /// Finds the text's own sentences that are shorter than a run.
    fn search_short_sentences(&self, text: &Words, overlap: &mut Overlap, quoted: Vec<Match>) {
        let mut telling = FnvHashSet::from_iter(quoted.iter().map(|&(_, hash)| hash));
        let mut brief = FnvHashSet::default();
        let mut phrases = Vec::new();
        for words in text.sentences().filter(|words| !words.is_empty()) {
            let hash = hash(text.letters(words.clone()));
            let stretch = self.stretches.get(&hash);
            if words.len() < SENTENCE_WORDS {
                brief.insert(hash);
            }
            match stretch {
                Some(stretch) if stretch.words >= SENTENCE_WORDS => {
                    overlap.add(words, hash);
                    telling.insert(hash);
                }
                // Most common words stand somewhere in any long text.
                Some(stretch) if stretch.words > 1 || stretch.is_sentence => {
                    phrases.push((words, hash, stretch.is_sentence));
                }
                _ => {}
            }
        }
        // "Quid ergo?" is anybody's, and so is "non est quod dicas" within a longer sentence, unless
        // the text shows that it takes its sentences from ours.
        let distinct = FnvHashSet::from_iter(phrases.iter().map(|&(_, hash, _)| hash)).len();
        let is_mostly_ours = distinct >= MANY_SENTENCES && 2 * distinct > brief.len();
        if telling.len() >= MANY_SENTENCES || is_mostly_ours {
            // Two or three words in a row stand somewhere in any long text, so a part of a sentence
            // needs more proof than a whole one.
            phrases.retain(|&(_, _, is_sentence)| is_sentence || is_mostly_ours);
            let phrases = phrases.into_iter().map(|(words, hash, _)| (words, hash));
            phrases.chain(quoted).for_each(|(words, hash)| overlap.add(words, hash));
        }
    }
}

impl Overlap {
    fn add(&mut self, words: Range<usize>, hash: u64) {
        self.covered[words].fill(true);
        self.shared.insert(hash);
    }

    /// Whether nothing is shared.
    pub fn is_empty(&self) -> bool {
        self.shared.is_empty()
    }

    /// Marks each word of a protected text that lies in a shared stretch.
    pub fn mark_protected(&self, text: &Words, covered: &mut [bool]) {
        // A word that is a sentence is shared as that sentence, and not wherever else it occurs.
        let several = stretches(text).filter(|(words, _)| words.len() > 1);
        let sentences = text.sentences().map(|words| (words.clone(), hash(text.letters(words))));
        for (words, _) in several.chain(sentences).filter(|(_, hash)| self.shared.contains(hash)) {
            covered[words].fill(true);
        }
    }
}

/// Each stretch of up to [`RUN_WORDS`] words, with the hash of its letters.
fn stretches(text: &Words) -> impl Iterator<Item = (Range<usize>, u64)> {
    (0..text.count()).flat_map(move |start| {
        let mut hasher = FnvHasher::default();
        (start..text.count().min(start + RUN_WORDS)).map(move |last| {
            hasher.write(text.letters(last..last + 1));
            (start..last + 1, hasher.finish())
        })
    })
}

fn hash(letters: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(letters);
    hasher.finish()
}
