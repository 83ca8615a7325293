//! What a model keeps of its annotated text, to know that text again.

use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::Words;

/// Sentences are cut into blocks of this many letters, some seven words. That is too many to guess,
/// and few enough that a variant reading spoils only a small part of a passage.
const BLOCK_LETTERS: usize = 40;

/// A sentence that is shorter than a block is kept whole if it has this many letters, some four words.
const SENTENCE_LETTERS: usize = 20;

/// With a million words learnt and as many scored, one block in 200 searches is matched by chance.
const HASH_BITS: u32 = 48;

/// The hashes of a text's blocks, sorted, so that they hold neither the letters nor their order.
///
/// It is stored in model files, so a change to these constants or to a word's skeleton needs a new format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Gaps", into = "Gaps")]
pub struct Fingerprint(Vec<u64>);

/// Each hash less the one before it. Those are small numbers, which postcard stores in fewer bytes.
#[derive(Serialize, Deserialize)]
struct Gaps(Vec<u64>);

impl Fingerprint {
    /// The fingerprint of a text.
    pub fn of(text: &Words) -> Self {
        let mut hashes = Vec::new();
        for sentence in text.sentences().map(|words| text.letters(words)) {
            hashes.extend(sentence.chunks_exact(BLOCK_LETTERS).map(hash));
            if sentence.len() >= SENTENCE_LETTERS {
                // The last block overlaps the one before it.
                hashes.push(hash(&sentence[sentence.len().saturating_sub(BLOCK_LETTERS)..]));
            }
        }
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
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
            if self.0.binary_search(&hash(&letters[span.clone()])).is_ok() {
                is_known[span].fill(true);
            }
        }
        (0..text.count()).map(|word| is_known[text.span(word..word + 1).start]).collect()
    }
}

fn hash(letters: &[u8]) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(letters);
    let hash = hasher.finish();
    // FNV's way to a shorter hash: the last letters reach only its low bits.
    (hash ^ (hash >> HASH_BITS)) & ((1 << HASH_BITS) - 1)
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
