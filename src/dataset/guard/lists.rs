//! Lists of words. They have no passages to search for, so their vocabulary is compared instead.

use std::ops::Range;

use fnv::{FnvHashMap, FnvHashSet};

use super::{SENTENCE_WORDS, WordSet, Words};
use crate::corpus::Document;

/// A file is classified as running text or word list in blocks of at least this many words. A shorter
/// file is one block.
const BLOCK_WORDS: usize = 400;

/// A list needs this many of the test texts' rare words to count as made from them.
const LEAST_RARE_WORDS: usize = 10;

impl Words {
    /// How many of the words stand in lists, and not in running text.
    pub fn listed_count(&self) -> usize {
        self.list_blocks().iter().map(Range::len).sum()
    }

    /// The distinct words.
    pub fn distinct(&self) -> WordSet {
        (0..self.count()).map(|word| self.hash(word)).collect()
    }

    /// The distinct words that stand in lists, or in sentences that are too short to search for.
    /// The entries of a list may be scattered among sentences.
    pub fn distinct_listed(&self) -> WordSet {
        let short = self.sentences().filter(|words| words.len() < SENTENCE_WORDS);
        short.chain(self.list_blocks()).flatten().map(|word| self.hash(word)).collect()
    }

    fn list_blocks(&self) -> Vec<Range<usize>> {
        let sentences = Vec::from_iter(self.sentences().filter(|words| !words.is_empty()));
        let blocks = (self.count() / BLOCK_WORDS).max(1);
        let bound = |block: usize| block * self.count() / blocks;
        let is_list = |words: &Range<usize>| {
            let first = sentences.partition_point(|sentence| sentence.end <= words.start);
            let end = sentences.partition_point(|sentence| sentence.start < words.end);
            !words.is_empty() && self.is_list(words.clone(), &sentences[first..end])
        };
        (0..blocks).map(|block| bound(block)..bound(block + 1)).filter(is_list).collect()
    }

    /// Whether a block looks like a word list: its sentences are very short, its words are sorted, or
    /// they hardly ever repeat.
    fn is_list(&self, words: Range<usize>, sentences: &[Range<usize>]) -> bool {
        /// Sentence length and repetition are reliable signs only in a block of this many words.
        const SAMPLE: usize = 200;
        /// The fraction of neighbouring words that must be in alphabetical order. In running text half
        /// are. In a sorted list a few are not, because its author did not normalise spellings as we do.
        const ASCENDING: f64 = 0.8;
        /// Fewer words than this may be in order by chance.
        const LEAST_SORTED: usize = 30;
        /// Of 200 words of lyric poetry, at most some 93% are distinct.
        const DISTINCT: f64 = 0.98;

        let is_sample = words.len() >= SAMPLE;
        // The quickest dialogue of comedy has three words to a sentence, with longer ones among them.
        let are_all_short = sentences.iter().all(|sentence| sentence.len() < SENTENCE_WORDS);
        if words.len() <= 2 * sentences.len() || (is_sample && are_all_short) {
            return true;
        }
        // A list repeats a form for each of its analyses.
        let mut entries = Vec::from_iter(words.map(|word| self.letters(word..word + 1)));
        entries.dedup();
        let ascending = entries.windows(2).filter(|pair| pair[0] < pair[1]).count();
        let ordered = ascending.max(entries.len() - 1 - ascending);
        let is_sorted =
            entries.len() >= LEAST_SORTED && ordered as f64 >= ASCENDING * entries.len() as f64;
        let distinct = || FnvHashSet::from_iter(&entries).len() as f64;
        is_sorted || (is_sample && distinct() >= DISTINCT * entries.len() as f64)
    }
}

/// The words of a task's test texts. A word is *rare* if they have it just once in all.
///
/// Any list shares common words with any text. Only one that was drawn from a text has the rare
/// words of that text and few others.
#[derive(Clone, Debug, Default)]
pub struct TestVocabulary {
    /// All words and multiword tokens.
    known: WordSet,
    /// Each text's name and rare words.
    rare: Vec<(String, Vec<u64>)>,
}

impl TestVocabulary {
    /// The vocabulary of some test texts, each with its name.
    pub fn of(texts: &[(&str, Document)]) -> Self {
        let mut counts = FnvHashMap::<u64, usize>::default();
        let mut vocabulary = Self::default();
        for (name, text) in texts {
            let words = Words::of([text.words().map(|word| word.form)]);
            let hashes = Vec::from_iter((0..words.count()).map(|word| words.hash(word)));
            hashes.iter().for_each(|&hash| *counts.entry(hash).or_default() += 1);
            vocabulary.rare.push((name.to_string(), hashes));
            let multiwords = text.tokens(0..text.words().len()).filter(|token| token.is_multiword);
            vocabulary.known.extend(Words::of([multiwords.map(|token| token.form)]).distinct());
        }
        for (_, hashes) in &mut vocabulary.rare {
            hashes.retain(|hash| counts[hash] == 1);
        }
        vocabulary.known.extend(counts.into_keys());
        vocabulary
    }

    /// The names of the texts that a list was drawn from, the most complete first.
    pub fn sources_of(&self, list: &WordSet) -> Vec<&str> {
        /// A list from a test text has at least this many rare words for each word that no test text
        /// has. Other works of the same authors reach only one for every two.
        const RARE_PER_UNKNOWN: usize = 4;
        /// A list of the commonest words of the language has hardly an unknown word either, but
        /// under a tenth of it is rare.
        const WORDS_PER_RARE: usize = 10;
        /// A list that mixes a test text with other sources is found if it has this fraction of that
        /// text's rare words.
        const COMPLETE: f64 = 0.95;
        /// A dictionary of all forms has them too, but it is over this many times as long as they are.
        const DICTIONARY: usize = 30;

        if list.len() < LEAST_RARE_WORDS {
            return Vec::new();
        }
        let unknown = list.difference(&self.known).count();
        let mut shares = Vec::new();
        for (name, rare) in &self.rare {
            let listed = rare.iter().filter(|hash| list.contains(hash)).count();
            shares.push((name.as_str(), listed, listed as f64 / rare.len().max(1) as f64));
        }
        shares.sort_by(|a, b| b.2.total_cmp(&a.2));
        let rare: usize = shares.iter().map(|&(_, listed, _)| listed).sum();
        let is_pure = rare >= LEAST_RARE_WORDS
            && rare >= RARE_PER_UNKNOWN * unknown
            && rare * WORDS_PER_RARE >= list.len();
        let highest = shares.first().map_or(0.0, |&(_, _, share)| share);
        let is_source = |&(_, listed, share): &(&str, usize, f64)| {
            let is_complete = share >= COMPLETE && listed * DICTIONARY >= list.len();
            // A text with a far lower share than the first has those words by chance.
            (is_pure && 4.0 * share >= highest) || (is_complete && listed >= LEAST_RARE_WORDS)
        };
        shares.into_iter().filter(is_source).map(|(name, _, _)| name).collect()
    }
}
