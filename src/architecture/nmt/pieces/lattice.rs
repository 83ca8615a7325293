//! All the ways to cut one word into pieces.

use super::{Pieces, UNKNOWN};

/// A piece that spans some characters of the word.
#[derive(Clone, Copy, Debug)]
struct Edge {
    start: usize,
    end: usize,
    piece: usize,
    score: f64,
}

#[derive(Debug)]
pub(super) struct Lattice {
    /// In the order of their starts.
    edges: Vec<Edge>,
    /// Of the word, in characters.
    length: usize,
}

impl Lattice {
    pub(super) fn new(pieces: &Pieces, word: &str) -> Self {
        let offsets = Vec::from_iter(word.char_indices().map(|(at, _)| at).chain([word.len()]));
        let length = offsets.len() - 1;
        let mut edges = Vec::new();
        for start in 0..length {
            for end in start + 1..=length.min(start + pieces.longest) {
                match pieces.numbers.get(&word[offsets[start]..offsets[end]]) {
                    Some(&piece) => {
                        edges.push(Edge { start, end, piece, score: pieces.scored[piece].1 });
                    }
                    // This keeps a way through every word.
                    None if end == start + 1 => {
                        let score = pieces.unknown_score;
                        edges.push(Edge { start, end, piece: UNKNOWN, score });
                    }
                    None => {}
                }
            }
        }
        Self { edges, length }
    }

    /// The lattice without the piece that is the whole word, which has two or more characters.
    pub(super) fn without_whole_word(mut self) -> Self {
        self.edges.retain(|edge| edge.end - edge.start < self.length);
        self
    }

    /// The pieces of the likeliest cut (the Viterbi algorithm).
    pub(super) fn best_path(&self) -> Vec<usize> {
        // For each position, the best score of a way to it, and that way's last edge.
        let mut best: Vec<Option<(f64, &Edge)>> = vec![None; self.length + 1];
        for edge in &self.edges {
            let score = best[edge.start].map_or(0.0, |(score, _)| score) + edge.score;
            if best[edge.end].is_none_or(|(rival, _)| score > rival) {
                best[edge.end] = Some((score, edge));
            }
        }
        let mut pieces = Vec::new();
        let mut position = self.length;
        while let Some((_, edge)) = best[position] {
            pieces.push(edge.piece);
            position = edge.start;
        }
        pieces.reverse();
        pieces
    }

    /// Each piece in the word, with the probability that a cut uses it there (the forward-backward
    /// algorithm).
    pub(super) fn marginals(&self) -> impl Iterator<Item = (usize, f64)> {
        // The log-probabilities of all ways from the start to a position, and from it to the end.
        let mut before = vec![f64::NEG_INFINITY; self.length + 1];
        let mut after = before.clone();
        before[0] = 0.0;
        after[self.length] = 0.0;
        for edge in &self.edges {
            before[edge.end] = log_add(before[edge.end], before[edge.start] + edge.score);
        }
        for edge in self.edges.iter().rev() {
            after[edge.start] = log_add(after[edge.start], after[edge.end] + edge.score);
        }
        self.edges.iter().map(move |edge| {
            (edge.piece, (before[edge.start] + edge.score + after[edge.end] - after[0]).exp())
        })
    }
}

/// ln(e^a + e^b), where at most one of the two is -∞.
fn log_add(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}
