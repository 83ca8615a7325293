//! Finds protected text, such as a task's test texts, in another text. Word n-grams are compared by
//! their letters alone, so it does not matter where either text breaks its words or its sentences.

use std::hash::Hasher;
use std::ops::Range;

use fnv::{FnvHashSet, FnvHasher};

use super::Words;
use super::variants::Concordance;

/// Two texts overlap where they share this many words in a row. Stock phrases are shorter.
pub const RUN_WORDS: usize = 8;

/// They also overlap where a whole sentence of this many words stands in the protected text.
/// EvaLatin's training and test texts, which are different works, share sentences of up to three.
pub const SENTENCE_WORDS: usize = 4;

/// If a text shares a greater fraction of its words than this, it is taken for an edition or an excerpt.
/// Aquinas, who quotes the same verses in all his books, reaches 0.5%.
pub const SAME_WORK: f64 = 0.02;

/// Two texts do not share this many different sentences by chance. Unrelated files of LASLA and the
/// ITTB share at most five with a test text.
const MANY_SENTENCES: usize = 10;

/// How many words before and after a shared passage are searched for variant readings.
const LONGEST_VARIANT: usize = 100;

/// No Latin word has more letters, so an n-gram is not extended after this many letters without a match.
const LONGEST_WORD: usize = 24;

/// A word n-gram of a protected text: its length, and whether it is a whole sentence there.
#[derive(Clone, Copy, Debug, Default)]
struct Ngram {
    words: usize,
    is_sentence: bool,
}

/// Some words of the searched text, and the hash of their letters.
type Match = (Range<usize>, u64);

/// Texts that no model may learn.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// Each n-gram of up to [`RUN_WORDS`] words, by the hash of its letters.
    ngrams: foldhash::HashMap<u64, Ngram>,
    concordance: Concordance,
}

/// What a text has in common with the protected ones.
#[derive(Clone, Debug, Default)]
pub struct Overlap {
    /// For each of its words, whether it lies in a shared n-gram.
    pub covered: Vec<bool>,
    /// The hashes of those n-grams.
    shared: FnvHashSet<u64>,
}

impl Guard {
    /// Adds a text to those that are protected.
    pub fn protect(&mut self, text: &Words) {
        self.concordance.add(text);
        for (words, hash) in ngrams(text) {
            let ngram = self.ngrams.entry(hash).or_default();
            ngram.words = ngram.words.max(words.len());
        }
        for sentence in text.sentences() {
            let ngram = self.ngrams.get_mut(&hash(text.letters(sentence)));
            ngram.into_iter().for_each(|ngram| ngram.is_sentence = true);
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

    /// For each sentence of a text, whether it shares an n-gram with a protected text, or is a
    /// variant reading of one.
    pub fn overlapping(&self, text: &Words) -> Vec<bool> {
        let covered = self.search(text).covered;
        let sentences = Vec::from_iter(text.sentences());
        let mut overlaps =
            Vec::from_iter(sentences.iter().map(|words| covered[words.clone()].contains(&true)));
        // In an edition of a protected text, every sentence is checked for variant readings. In any other
        // text only those near an overlap are, because a near match elsewhere is more likely a formula.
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
    /// [`overlapping`](Self::overlapping): a few words between two overlaps are removed too, since a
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

    /// Adds to `overlap` the shared n-grams of [`RUN_WORDS`] words that begin at `start`. Shorter matches
    /// that are whole protected sentences go into `quoted`, since they need more evidence.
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
            let ngram = self.ngrams.get(&hash);
            unmatched_letters = ngram.map_or(unmatched_letters + letters.len(), |_| 0);
            match ngram {
                Some(Ngram { words: RUN_WORDS, .. }) => overlap.add(start..last + 1, hash),
                Some(Ngram { words: SENTENCE_WORDS.., is_sentence: true }) => {
                    quoted.push((start..last + 1, hash));
                }
                _ => {}
            }
            if unmatched_letters > LONGEST_WORD {
                break;
            }
        }
    }

    /// Finds the searched text's sentences that are shared but shorter than [`RUN_WORDS`], and decides
    /// whether the `quoted` sentences count.
    fn search_short_sentences(&self, text: &Words, overlap: &mut Overlap, quoted: Vec<Match>) {
        let mut shared_sentences = FnvHashSet::from_iter(quoted.iter().map(|&(_, hash)| hash));
        let mut short_sentences = FnvHashSet::default();
        let mut phrases = Vec::new();
        for words in text.sentences().filter(|words| !words.is_empty()) {
            let hash = hash(text.letters(words.clone()));
            let ngram = self.ngrams.get(&hash);
            if words.len() < SENTENCE_WORDS {
                short_sentences.insert(hash);
            }
            match ngram {
                Some(ngram) if ngram.words >= SENTENCE_WORDS => {
                    overlap.add(words, hash);
                    shared_sentences.insert(hash);
                }
                // A single word counts only if it is a protected sentence, since any long text has
                // most common words.
                Some(ngram) if ngram.words > 1 || ngram.is_sentence => {
                    phrases.push((words, hash, ngram.is_sentence));
                }
                _ => {}
            }
        }
        // Any author may write "Quid ergo?", or "non est quod dicas" within a longer sentence. Such
        // short matches count only if there are enough to show that the text copies a protected one.
        let distinct = FnvHashSet::from_iter(phrases.iter().map(|&(_, hash, _)| hash)).len();
        let is_mostly_copied = distinct >= MANY_SENTENCES && 2 * distinct > short_sentences.len();
        if shared_sentences.len() >= MANY_SENTENCES || is_mostly_copied {
            // Two or three words in a row stand somewhere in any long text, so a part of a sentence
            // needs more proof than a whole one.
            phrases.retain(|&(_, _, is_sentence)| is_sentence || is_mostly_copied);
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

    /// What any of several texts shares, for [`mark_protected`](Self::mark_protected). It covers no
    /// words, since those belong to different texts.
    pub(crate) fn union(overlaps: &[Self]) -> Self {
        let shared = overlaps.iter().flat_map(|overlap| &overlap.shared).copied().collect();
        Self { covered: Vec::new(), shared }
    }

    /// Whether nothing is shared.
    pub fn is_empty(&self) -> bool {
        self.shared.is_empty()
    }

    /// Marks each word of a protected text that lies in a shared n-gram.
    pub fn mark_protected(&self, text: &Words, covered: &mut [bool]) {
        // A shared one-word sentence marks only that sentence, and not the word's other occurrences.
        let several = ngrams(text).filter(|(words, _)| words.len() > 1);
        let sentences = text.sentences().map(|words| (words.clone(), hash(text.letters(words))));
        for (words, _) in several.chain(sentences).filter(|(_, hash)| self.shared.contains(hash)) {
            covered[words].fill(true);
        }
    }
}

/// Each n-gram of up to [`RUN_WORDS`] words, with the hash of its letters.
fn ngrams(text: &Words) -> impl Iterator<Item = (Range<usize>, u64)> {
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
