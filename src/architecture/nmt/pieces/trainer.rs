//! Shrinks the seed pieces to a vocabulary, by turns of expectation-maximisation and pruning.
//!
//! It follows SentencePiece 0.1.85, the release of the paper's time, with its defaults and its quirks.
//! `bench/nmt/pieces.py` compares the result with that program's.

use statrs::function::gamma::digamma;

use super::lattice::Lattice;
use super::seeds::{Alphabet, Corpus};
use super::{Pieces, Scored, UNKNOWN};

/// The passes of expectation-maximisation before each pruning.
const PASSES: usize = 2;
/// A piece that is expected less often than this is dropped.
const MIN_EXPECTED: f64 = 0.5;
/// The share of the pieces that a pruning keeps.
const KEPT: f64 = 0.75;
/// Pruning stops at this multiple of the wanted count. The scores decide the rest.
const SURPLUS: f64 = 1.1;
/// SentencePiece's count includes `<unk>`, `<s>` and `</s>`.
const SYMBOLS: usize = 3;

pub(super) fn train(corpus: &Corpus, count: usize) -> Pieces {
    let alphabet = corpus.alphabet();
    let goal = (count as f64 * SURPLUS) as usize;
    let mut pieces = Pieces::of(corpus.seeds(&alphabet));
    loop {
        for _ in 0..PASSES {
            pieces = reestimated(&pieces, corpus);
        }
        let size = known(&pieces).count();
        if size <= goal {
            break;
        }
        pieces = pruned(&pieces, corpus, goal.max((size as f64 * KEPT) as usize));
        // Characters are never pruned, so a very small goal may be out of reach.
        if known(&pieces).count() == size {
            break;
        }
    }
    finished(&pieces, &alphabet, count.saturating_sub(SYMBOLS))
}

/// The pieces with their numbers, without the unknown one.
fn known(pieces: &Pieces) -> impl Iterator<Item = (usize, &Scored)> {
    pieces.scored.iter().enumerate().skip(UNKNOWN + 1)
}

fn is_character(piece: &str) -> bool {
    piece.chars().nth(1).is_none()
}

/// Gives the unknown piece and the first known one their joint count.
///
/// While SentencePiece trains, the two have one number. The first piece is the most frequent
/// character, the start mark. The counts of sentence boundaries make it cheap enough to stand alone
/// before many rare words.
fn merge_unknown_with_first(counts: &mut [f64]) {
    if let [unknown, first, ..] = counts {
        *first += *unknown;
        *unknown = *first;
    }
}

/// One pass of expectation-maximisation. The digamma function in place of a logarithm makes it
/// variational Bayes, which starves rare pieces.
fn reestimated(pieces: &Pieces, corpus: &Corpus) -> Pieces {
    let mut expected = vec![0.0; pieces.count()];
    for (word, count) in corpus.words() {
        for (piece, probability) in Lattice::new(pieces, word).marginals() {
            expected[piece] += count * probability;
        }
    }
    merge_unknown_with_first(&mut expected);
    let used = known(pieces).map(|(number, (piece, _))| (piece, expected[number]));
    let used = Vec::from_iter(used.filter(|&(_, count)| count >= MIN_EXPECTED));
    let total: f64 = used.iter().map(|(_, count)| count).sum();
    Pieces::of(used.iter().map(|&(piece, count)| (piece.clone(), digamma(count) - digamma(total))))
}

/// Keeps the characters, and up to `size` pieces in all whose removal would cost most likelihood.
fn pruned(pieces: &Pieces, corpus: &Corpus, size: usize) -> Pieces {
    let mut uses = vec![0.0; pieces.count()];
    for (word, count) in corpus.words() {
        for piece in Lattice::new(pieces, word).best_path() {
            uses[piece] += count;
        }
    }
    let total: f64 = uses.iter().sum();
    merge_unknown_with_first(&mut uses);

    let mut kept = Vec::new();
    let mut candidates = Vec::new();
    for (number, scored @ (piece, _)) in known(pieces).filter(|&(number, _)| uses[number] > 0.0) {
        if is_character(piece) {
            kept.push(scored.clone());
            continue;
        }
        // Without the piece, its uses would go to those of its next best cut.
        let own = uses[number];
        let parts = Lattice::new(pieces, piece).without_whole_word().best_path();
        // The total should grow with the number of parts. That release takes the number of all
        // pieces instead.
        let new_total = total + own * (pieces.count() - 2) as f64;
        let without: f64 = parts.iter().map(|&part| ((uses[part] + own) / new_total).ln()).sum();
        candidates.push((own * ((own / total).ln() - without), scored));
    }
    candidates.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let room = size.saturating_sub(kept.len());
    kept.extend(candidates.into_iter().take(room).map(|(_, scored)| scored.clone()));
    Pieces::of(kept)
}

/// The common characters and the likeliest other pieces, `size` in all, and then the rare characters.
fn finished(pieces: &Pieces, alphabet: &Alphabet, size: usize) -> Pieces {
    let lowest = known(pieces).map(|(_, (_, score))| *score).fold(0.0, f64::min);
    let character = |&(character, _): &(char, u64)| {
        let piece = character.to_string();
        let score = pieces.numbers.get(&piece).map_or(lowest, |&number| pieces.scored[number].1);
        (piece, score)
    };
    let longer = known(pieces).map(|(_, scored)| scored).filter(|(piece, _)| !is_character(piece));
    let mut longer = Vec::from_iter(longer.cloned());
    longer.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    longer.truncate(size.saturating_sub(alphabet.common.len()));
    Pieces::of(alphabet.common.iter().chain(&alphabet.rare).map(character).chain(longer))
}
