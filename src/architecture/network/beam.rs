//! Beam search, for many words at once.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::runtime::Backend;
use crate::submission::Probability;

/// A search holds about this many paths at a time, which is enough to keep a core's products busy.
const PATHS_PER_SEARCH: usize = 512;

/// How a trained decoder labels the test texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BeamSearch {
    /// The width of the beam. Validation is greedy.
    pub beam: NonZeroUsize,
    /// The most hypotheses that are stored for a word.
    pub n_best: NonZeroUsize,
}

/// What a decoder has written for a word.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    /// The index of the word.
    pub word: usize,
    /// The row of the decoder's state that it goes on from: at first the word's, and then that of the
    /// open path which it extends.
    pub parent: usize,
    /// The numbers of its symbols.
    pub symbols: Vec<usize>,
    /// The sum of their log-probabilities.
    pub log_probability: f64,
}

/// A symbol by which a path can go on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extension {
    /// The index of the path among the open ones.
    pub(crate) path: usize,
    pub(crate) symbol: usize,
    pub(crate) log_probability: f32,
}

/// What the search must know of a decoder.
pub(crate) trait Decoder {
    /// Whether a path is given up once it is too unlikely for any list, and cannot turn out the best.
    const PRUNES: bool;

    /// Takes a step along the open paths, and gives their extensions in the order of the paths.
    fn extend(&mut self, open: &[Path]) -> Vec<Extension>;

    /// Whether a path ends with its last symbol.
    fn is_finished(&self, symbols: &[usize]) -> bool;
}

/// How many words to search together.
pub(crate) fn words_per_search(beam: NonZeroUsize, backend: Backend) -> usize {
    PATHS_PER_SEARCH.div_ceil(beam.get()) * backend.breadth()
}

/// For each word, from one to `beam` finished paths. Each that finishes narrows the beam by one.
pub(crate) fn search<D: Decoder>(
    decoder: &mut D,
    words: usize,
    beam: NonZeroUsize,
) -> Vec<Vec<Path>> {
    let start = |word| Path { word, parent: word, symbols: Vec::new(), log_probability: 0.0 };
    let mut open: Vec<_> = (0..words).map(start).collect();
    let mut finished = vec![Vec::<Path>::new(); words];
    while !open.is_empty() {
        let mut extensions = decoder.extend(&open);
        let score =
            |one: &Extension| open[one.path].log_probability + f64::from(one.log_probability);
        let mut next = Vec::new();
        for rivals in extensions.chunk_by_mut(|a, b| open[a.path].word == open[b.path].word) {
            let word = open[rivals[0].path].word;
            let finished = &mut finished[word];
            for extension in best(rivals, beam.get() - finished.len(), score) {
                let log_probability = score(extension);
                let is_hopeless = || {
                    log_probability.exp() < Probability::LEAST.get()
                        && finished.iter().any(|path| path.log_probability > log_probability)
                };
                if D::PRUNES && is_hopeless() {
                    break;
                }
                let symbols = [&open[extension.path].symbols[..], &[extension.symbol]].concat();
                let paths = if decoder.is_finished(&symbols) { &mut *finished } else { &mut next };
                paths.push(Path { word, parent: extension.path, symbols, log_probability });
            }
        }
        open = next;
    }
    finished
}

/// The `count` extensions with the highest scores, in order. A tie goes to the lower indices.
fn best(rivals: &mut [Extension], count: usize, score: impl Fn(&Extension) -> f64) -> &[Extension] {
    let order = |a: &Extension, b: &Extension| {
        score(b).total_cmp(&score(a)).then((a.path, a.symbol).cmp(&(b.path, b.symbol)))
    };
    let best =
        if count < rivals.len() { rivals.select_nth_unstable_by(count, order).0 } else { rivals };
    best.sort_unstable_by(order);
    best
}

/// A written lemma as a label. It cannot be empty, so the form then stands in.
pub(crate) fn lemma_or_form(written: String, form: impl FnOnce() -> String) -> String {
    if written.trim().is_empty() { form() } else { written }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes two symbols. The likelier first one leads to no likely second.
    struct GardenPath;

    impl Decoder for GardenPath {
        const PRUNES: bool = false;

        fn extend(&mut self, open: &[Path]) -> Vec<Extension> {
            let extensions = open.iter().enumerate().flat_map(|(path, Path { symbols, .. })| {
                let probabilities: [f32; 2] = match symbols[..] {
                    [] => [0.6, 0.4],
                    [0] => [0.5, 0.5],
                    _ => [0.0, 1.0],
                };
                [0, 1].map(|symbol| Extension {
                    path,
                    symbol,
                    log_probability: probabilities[symbol].ln(),
                })
            });
            extensions.collect()
        }

        fn is_finished(&self, symbols: &[usize]) -> bool {
            symbols.len() == 2
        }
    }

    #[test]
    fn a_beam_of_one_is_greedy_and_a_wider_one_finds_the_likeliest_path() {
        let written = |beam: usize| {
            let paths = search(&mut GardenPath, 2, beam.try_into().unwrap()).remove(1);
            Vec::from_iter(paths.into_iter().map(|path| path.symbols))
        };
        assert_eq!(written(1), [[0, 0]]);
        assert_eq!(written(2), [[1, 1], [0, 0]]);
    }
}
