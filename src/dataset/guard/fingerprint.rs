//! The hashes of its training text that an exported model carries, so that it can be refused on a test
//! text that it has learnt.

use serde::{Deserialize, Serialize};

use super::words::{HASH_BITS, short_hash};
use super::{WordSet, Words};

/// Sentences are cut into blocks of this many letters, some seven words. That is too many to guess,
/// and few enough that a variant reading spoils only a small part of a passage.
const BLOCK_LETTERS: usize = 40;

/// A sentence that is shorter than a block is kept whole if it has this many letters, some four words.
const SENTENCE_LETTERS: usize = 20;

/// The flag on the hash of a word from a word list. The flag's bit is above those of any hash.
const LISTED: u64 = 1 << HASH_BITS;

/// The flag on the hash of any word of a small text, which may be a test text with its words shuffled.
const OF_SMALL_TEXT: u64 = 2 << HASH_BITS;

/// A text with more distinct words than this stores only the words of its lists. This many take 150 kB.
const SMALL_VOCABULARY: usize = 30_000;

/// The hashes of a text's blocks and of some of its words, sorted, so that they hold neither the letters nor their order.
///
/// It is stored in model files, so a change to these constants or to a word's skeleton needs a new format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Gaps", into = "Gaps")]
pub struct Fingerprint(Vec<u64>);

/// The delta encoding of the sorted hashes. The differences are small numbers, which postcard stores in fewer bytes.
#[derive(Serialize, Deserialize)]
struct Gaps(Vec<u64>);

impl Fingerprint {
    /// The fingerprint of a text.
    pub fn of(text: &Words) -> Self {
        let mut hashes = Vec::new();
        for sentence in text.sentences().map(|words| text.letters(words)) {
            hashes.extend(sentence.chunks_exact(BLOCK_LETTERS).map(short_hash));
            if sentence.len() >= SENTENCE_LETTERS {
                // The last block overlaps the one before it.
                hashes.push(short_hash(&sentence[sentence.len().saturating_sub(BLOCK_LETTERS)..]));
            }
        }
        hashes.extend(text.distinct_listed().into_iter().map(|word| word | LISTED));
        let all = text.distinct();
        if all.len() <= SMALL_VOCABULARY {
            hashes.extend(all.into_iter().map(|word| word | OF_SMALL_TEXT));
        }
        let mut fingerprint = Self(hashes);
        fingerprint.add_short_sentences(text);
        fingerprint
    }

    /// Adds the sentences of a text that are too short for a hash of their own. They are cut into
    /// blocks together, which finds a passage that has one word to a sentence.
    pub fn add_short_sentences(&mut self, text: &Words) {
        let sentences = text.sentences().map(|words| text.letters(words));
        let short = Vec::from_iter(sentences.filter(|letters| letters.len() < SENTENCE_LETTERS));
        self.0.extend(short.concat().chunks_exact(BLOCK_LETTERS).map(short_hash));
        self.0.sort_unstable();
        self.0.dedup();
    }

    /// The words of the text's lists, and all its words if it is small. The earliest fingerprints
    /// have neither.
    pub fn vocabularies(&self) -> [WordSet; 2] {
        [LISTED, OF_SMALL_TEXT].map(|mark| {
            let marked = self.0.iter().filter(|&&hash| hash >> HASH_BITS == mark >> HASH_BITS);
            marked.map(|hash| hash ^ mark).collect()
        })
    }

    /// Whether the fingerprint is large enough to cover a training text of this many words.
    ///
    /// The earliest fingerprints skipped short sentences, and so hold little or nothing of a text that
    /// consists of those.
    pub fn accounts_for(&self, words: f64) -> bool {
        /// A whole fingerprint has a block for every six words or so.
        const MOST_WORDS_PER_BLOCK: f64 = 12.0;
        let has_words = self.0.last().is_some_and(|&hash| hash >= LISTED);
        has_words || self.0.len() as f64 * MOST_WORDS_PER_BLOCK >= words
    }

    /// For each word of a text, whether it starts within a block that the fingerprint has.
    pub fn search(&self, text: &Words) -> Vec<bool> {
        let letters = text.letters(0..text.count());
        let mut is_known = vec![false; letters.len()];
        let blocks = (BLOCK_LETTERS..=letters.len()).map(|end| end - BLOCK_LETTERS..end);
        let sentences = (0..text.count()).flat_map(|start| {
            let spans = (start + 1..=text.count()).map(move |end| text.span(start..end));
            let short = spans.take_while(|span| span.len() < BLOCK_LETTERS);
            short.filter(|span| span.len() >= SENTENCE_LETTERS)
        });
        for span in blocks.chain(sentences) {
            if self.0.binary_search(&short_hash(&letters[span.clone()])).is_ok() {
                is_known[span].fill(true);
            }
        }
        (0..text.count()).map(|word| is_known[text.span(word..word + 1).start]).collect()
    }
}

impl From<Fingerprint> for Gaps {
    fn from(Fingerprint(hashes): Fingerprint) -> Self {
        let previous = [0].iter().chain(&hashes);
        Self(hashes.iter().zip(previous).map(|(hash, previous)| hash - previous).collect())
    }
}

impl From<Gaps> for Fingerprint {
    fn from(Gaps(gaps): Gaps) -> Self {
        let sums = gaps.into_iter().scan(0_u64, |sum, gap| {
            *sum = sum.saturating_add(gap);
            Some(*sum)
        });
        Self(sums.collect())
    }
}
