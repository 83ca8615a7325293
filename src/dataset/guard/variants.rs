//! Finds sentences that are variant readings of protected text, as another edition has them.
//! Such a sentence may share no long n-gram with the text, but most of its words are in nearly the
//! same positions.

use std::ops::Range;

use fnv::FnvHashMap;

use super::Words;

/// Alignments are tried only at words that occur at most this often in the protected texts. Commoner
/// words would match stock phrases, and would make the search slow.
const ANCHOR_OCCURRENCES: usize = 12;

/// How far a word may be from its expected position, since editions add, drop and transpose words.
const MAX_DISPLACEMENT: usize = 4;

/// An alignment needs this many matching words. Fewer can match by chance.
const LEAST_SHARED_WORDS: usize = 4;

/// An alignment counts only if chance would give an equally good one in fewer than one of this many
/// searches.
const SEARCHES_PER_FALSE_MATCH: f64 = 50.0;

/// A longer sentence is aligned in pieces of this many words, so that added and dropped words do
/// not shift the rest by more than [`MAX_DISPLACEMENT`].
const PIECE_WORDS: usize = 30;

/// The positions of each word in the protected texts, which are numbered as one long text.
#[derive(Clone, Debug, Default)]
pub(super) struct Concordance {
    /// By the word's hash, in ascending order.
    positions: FnvHashMap<u64, Vec<usize>>,
    words: usize,
}

impl Concordance {
    pub(super) fn add(&mut self, text: &Words) {
        for word in 0..text.count() {
            self.positions.entry(text.hash(word)).or_default().push(self.words + word);
        }
        self.words += text.count();
    }

    /// Whether a sentence of a text is a variant reading of some protected passage.
    pub(super) fn has_variant_of(&self, text: &Words, sentence: Range<usize>) -> bool {
        // The last piece overlaps the one before it, so that it is as long.
        let last = sentence.end.saturating_sub(PIECE_WORDS).max(sentence.start);
        let mut starts = (sentence.start..last).step_by(PIECE_WORDS).chain([last]);
        starts.any(|start| self.aligns(text, start..sentence.end.min(start + PIECE_WORDS)))
    }

    /// Whether the piece aligns with a protected passage, so that matching words make up most of its letters.
    fn aligns(&self, text: &Words, piece: Range<usize>) -> bool {
        let positions = |word| self.positions.get(&text.hash(word)).map_or(&[][..], Vec::as_slice);
        let positions = Vec::from_iter(piece.clone().map(positions));
        let is_aligned_at = |start: usize| {
            let mut words = 0;
            let mut letters = 0;
            // The expected number of start positions at which these words would all match by chance.
            let mut by_chance = self.words as f64;
            for (offset, positions) in positions.iter().enumerate() {
                let expected = start + offset;
                let nearest =
                    positions.partition_point(|&position| position + MAX_DISPLACEMENT < expected);
                if positions
                    .get(nearest)
                    .is_some_and(|&position| position <= expected + MAX_DISPLACEMENT)
                {
                    let word = piece.start + offset;
                    words += 1;
                    let places = positions.len() * (2 * MAX_DISPLACEMENT + 1);
                    by_chance *= (places as f64 / self.words as f64).min(1.0);
                    letters += text.span(word..word + 1).len();
                }
            }
            words >= LEAST_SHARED_WORDS
                && by_chance * SEARCHES_PER_FALSE_MATCH < 1.0
                && 2 * letters > text.span(piece.clone()).len()
        };
        let mut anchors =
            positions.iter().enumerate().filter(|(_, it)| it.len() <= ANCHOR_OCCURRENCES);
        anchors.any(|(offset, positions)| {
            positions.iter().any(|position| is_aligned_at(position.saturating_sub(offset)))
        })
    }
}
