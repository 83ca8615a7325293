//! Skip-gram with negative sampling: word2vec, and with n-grams fastText.
//!
//! Bacon trained with gensim, whose sampling differs from the fastText tool's: negatives are drawn
//! in proportion to count^0.75, not count^0.5. This trainer follows gensim. It is deterministic, and
//! resumes from its last epoch.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::iter;
use std::num::NonZeroUsize;
use std::ops::Not;
use std::path::Path;
use std::time::Instant;

use multiversion::multiversion;
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::Vectors;
use super::matrix::{self, Matrix, add_scaled, dot};
use super::pages::Pages;
use super::vocabulary::Vocabulary;
use crate::random::stream;
use crate::storage::{FileError, Format, checkpoint};

// gensim's defaults, which Bacon left alone.
const NEGATIVES: usize = 5;
const NEGATIVE_EXPONENT: f64 = 0.75;
const SUBSAMPLING: f64 = 1e-3;
const FIRST_RATE: f64 = 0.025;
const LAST_RATE: f64 = 0.0001;

/// They are trained in the harness's own process, which a failed allocation would abort. Bacon's take 1.
const MAX_GIB: usize = 8;

/// What gets a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// Each word, in the context of its sentence.
    Word,
    /// Each grapheme, in the context of its word.
    Grapheme,
}

/// The settings of one set of vectors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkipGram {
    /// The length of each vector.
    pub width: NonZeroUsize,
    /// The farthest context on each side.
    pub window: NonZeroUsize,
    /// Whether a word before the centre is another context than that word after it. The vectors then
    /// tell more of syntax.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub sided: bool,
    /// Passes over the corpus.
    pub epochs: NonZeroUsize,
    /// Rarer words are left out.
    pub min_count: u64,
    /// The lengths of the character n-grams; none for word2vec.
    pub ngrams: Vec<NonZeroUsize>,
    /// Apart from the network's seed, so that several networks can share one set of vectors.
    pub seed: u64,
}

/// Vectors that could not be trained.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum SkipGramError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "nothing in the raw corpus occurs {0} times; add raw text to the manifest, or lower `min_count`"
    )]
    EmptyCorpus(u64),
    #[error(
        "the vectors would take {0} GiB, over the limit of {MAX_GIB}; lower their `width`, or raise `min_count`"
    )]
    TooLarge(usize),
}

#[derive(Default, Serialize, Deserialize)]
struct Reached {
    format: Format<1>,
    epochs: usize,
    seconds: f64,
}

impl SkipGram {
    /// Trains on a corpus of one sentence a line, and leaves the [`Vectors`] in `folder`.
    ///
    /// `report` gets the epoch, from 1, and the sequences done and in all. Returns the seconds that
    /// the epochs took, those before a resumption included.
    pub fn train(
        &self,
        corpus: &str,
        unit: Unit,
        folder: &Path,
        mut report: impl FnMut(usize, usize, usize),
    ) -> Result<f64, SkipGramError> {
        let corpus = Corpus::index(corpus, unit, self)?;
        let rows = corpus.vocabulary.rows() + self.contexts(&corpus);
        let gib = (rows * self.width.get() * size_of::<f32>()).div_ceil(1 << 30);
        if gib > MAX_GIB {
            return Err(SkipGramError::TooLarge(gib));
        }
        let checkpoint = folder.join(checkpoint::FILE);
        let (mut reached, [mut input, mut output]) = if checkpoint.exists() {
            matrix::load(&checkpoint, ["input", "output"])?
        } else {
            (Reached::default(), self.initial_matrices(&corpus))
        };
        let mut draw = Draw::default();
        let sequences = corpus.sequence_ends.len();
        let epochs = self.epochs.get();
        while reached.epochs < epochs {
            let started = Instant::now();
            let mut rng = stream(self.seed, reached.epochs as u64 + 1);
            for (done, sequence) in corpus.sequences().enumerate() {
                if done % 4096 == 0 {
                    report(reached.epochs + 1, done, sequences);
                }
                let spent =
                    (reached.epochs as f64 + done as f64 / sequences as f64) / epochs as f64;
                let rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * spent;
                draw.redraw(&corpus, sequence, self, &mut rng);
                learn(&mut input, &mut output, &corpus, &draw, rate as f32);
            }
            reached.epochs += 1;
            reached.seconds += started.elapsed().as_secs_f64();
            let matrices = [("input", &input), ("output", &output)];
            checkpoint::save(&checkpoint, |path| matrix::write(path, &reached, &matrices))?;
        }
        Vectors { vocabulary: corpus.vocabulary, input }.save(folder)?;
        Ok(reached.seconds)
    }

    fn initial_matrices(&self, corpus: &Corpus) -> [Matrix; 2] {
        let width = self.width.get();
        let mut rng = stream(self.seed, 0);
        let bound = 1.0 / width as f32;
        let uniform = iter::repeat_with(|| rng.random_range(-bound..bound));
        let input = Pages::filled(corpus.vocabulary.rows() * width, uniform);
        let output = Pages::filled(self.contexts(corpus) * width, []);
        [input, output].map(|values| Matrix { width, values })
    }

    /// The rows of the output matrix.
    fn contexts(&self, corpus: &Corpus) -> usize {
        corpus.rows.len() * (1 + usize::from(self.sided))
    }
}

/// The corpus as word indices, with the sampling tables that follow from its counts.
struct Corpus {
    vocabulary: Vocabulary,
    words: Vec<u32>,
    sequence_ends: Vec<usize>,
    /// For each word, the input rows that make up its vector.
    rows: Vec<Vec<u32>>,
    /// For each word, the probability that subsampling keeps an occurrence.
    keep: Vec<f32>,
    /// Each word as often as its weight asks, so that a negative sample is one look-up.
    negatives: Pages<u32>,
}

impl Corpus {
    fn index(text: &str, unit: Unit, settings: &SkipGram) -> Result<Self, SkipGramError> {
        let mut counts = HashMap::<&str, u64>::new();
        for_each_sequence(text, unit, |sequence| {
            sequence.iter().for_each(|word| *counts.entry(word).or_default() += 1);
        });
        let mut counts: Vec<_> =
            counts.into_iter().filter(|&(_, count)| count >= settings.min_count).collect();
        counts.sort_unstable_by_key(|&(word, count)| (Reverse(count), word));
        let (types, counts): (Vec<_>, Vec<_>) =
            counts.into_iter().map(|(word, count)| (word, count as f64)).unzip();
        if types.is_empty() {
            return Err(SkipGramError::EmptyCorpus(settings.min_count));
        }
        let copies =
            counts.iter().map(|count| (4.0 * count.powf(NEGATIVE_EXPONENT)).round() as usize);
        let repeated =
            (0..).zip(copies.clone()).flat_map(|(word, copies)| iter::repeat_n(word, copies));
        let negatives = Pages::filled(copies.sum(), repeated);

        let lengths: Vec<_> = settings.ngrams.iter().map(|length| length.get()).collect();
        let vocabulary = Vocabulary::new(&types, &lengths);
        let mut words = Vec::new();
        let mut sequence_ends = Vec::new();
        for_each_sequence(text, unit, |sequence| {
            words.extend(sequence.iter().filter_map(|word| vocabulary.index(word)));
            sequence_ends.push(words.len());
        });
        let threshold = SUBSAMPLING * words.len() as f64;
        let keep = counts
            .iter()
            .map(|count| ((threshold / count).sqrt() + threshold / count) as f32)
            .collect();
        let rows = types.iter().map(|word| vocabulary.rows_of(word)).collect();
        Ok(Self { vocabulary, words, sequence_ends, rows, keep, negatives })
    }

    fn sequences(&self) -> impl Iterator<Item = &[u32]> {
        let starts = [&0].into_iter().chain(&self.sequence_ends);
        starts.zip(&self.sequence_ends).map(|(&start, &end)| &self.words[start..end])
    }
}

fn for_each_sequence<'a>(text: &'a str, unit: Unit, mut visit: impl FnMut(&[&'a str])) {
    let mut sequence = Vec::new();
    for piece in text.split_terminator(|c| c == '\n' || (c == ' ' && unit == Unit::Grapheme)) {
        sequence.clear();
        match unit {
            Unit::Word => sequence.extend(piece.split(' ')),
            Unit::Grapheme => sequence.extend(piece.split_inclusive(|_| true)),
        }
        visit(&sequence);
    }
}

/// A context word, followed by its negative samples.
type Targets = [u32; NEGATIVES + 1];

/// All the random choices for one sequence. Knowing them ahead lets rows be prefetched.
#[derive(Default)]
struct Draw {
    /// The words that survive subsampling.
    centres: Vec<u32>,
    /// How many contexts each of them has.
    contexts: Vec<usize>,
    targets: Vec<Targets>,
}

impl Draw {
    fn redraw(
        &mut self,
        corpus: &Corpus,
        sequence: &[u32],
        settings: &SkipGram,
        rng: &mut ChaCha8Rng,
    ) {
        let Self { centres, contexts, targets } = self;
        centres.clear();
        contexts.clear();
        targets.clear();
        centres.extend(
            sequence.iter().filter(|&&word| rng.random::<f32>() < corpus.keep[word as usize]),
        );
        // If sides count, the rows of the contexts after a centre follow those of the contexts before.
        let words = corpus.rows.len() as u32;
        let sided = u32::from(settings.sided);
        for position in 0..centres.len() {
            let reach = rng.random_range(1..=settings.window.get());
            let before = &centres[position.saturating_sub(reach)..position];
            let after = centres[position + 1..].iter().take(reach);
            contexts.push(before.len() + after.len());
            let rows = before.iter().copied().chain(after.map(|context| context + sided * words));
            targets.extend(rows.map(|context| [context; NEGATIVES + 1]));
        }
        for [context, negatives @ ..] in targets {
            let side = if *context < words { 0 } else { words };
            negatives
                .fill_with(|| side + corpus.negatives.choose(rng).expect("the corpus has a word"));
        }
    }
}

/// One pass of stochastic gradient descent over a sequence.
///
/// Each context word moves all of the centre word's rows by one step, and so moves their mean by
/// that step. The mean is therefore computed once and kept current, and the rows, some 25 with
/// n-grams, are written once for all contexts.
#[multiversion(targets("x86_64+avx+avx2"))]
fn learn(input: &mut Matrix, output: &mut Matrix, corpus: &Corpus, draw: &Draw, rate: f32) {
    let [hidden, step, total_step] = &mut [(); 3].map(|()| vec![0.0; input.width]);
    let mut upcoming = draw.targets.as_flattened().iter().skip(NEGATIVES + 1);
    let mut all_targets = draw.targets.iter();
    for (position, (&centre, &contexts)) in draw.centres.iter().zip(&draw.contexts).enumerate() {
        let rows = &corpus.rows[centre as usize];
        let next_rows = draw.centres.get(position + 1).map(|&next| &corpus.rows[next as usize]);
        input.mean_of(rows, hidden);
        total_step.fill(0.0);
        for targets in all_targets.by_ref().take(contexts) {
            step.fill(0.0);
            for (rank, &target) in targets.iter().enumerate() {
                if let Some(&row) = upcoming.next() {
                    output.prefetch(row);
                }
                let label = match rank {
                    0 => 1.0,
                    _ if target == targets[0] => continue,
                    _ => 0.0,
                };
                let score = dot(hidden, output.row(target));
                let gradient = rate * (label - 1.0 / (1.0 + (-score).exp()));
                add_scaled(step, gradient, output.row(target));
                add_scaled(output.row_mut(target), gradient, hidden);
            }
            add_scaled(hidden, 1.0, step);
            add_scaled(total_step, 1.0, step);
        }
        let mut next_rows = next_rows.into_iter().flatten();
        for &row in rows {
            if let Some(&next) = next_rows.next() {
                input.prefetch(next);
            }
            add_scaled(input.row_mut(row), 1.0, total_step);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    /// Stems take `-us` between two words and `-it` between two others.
    fn corpus() -> String {
        let stems = (b'a'..=b'z').map(char::from).map(|letter| format!("{letter}o{letter}"));
        let lines = stems.map(|stem| format!("hic {stem}us est\nnunc {stem}it bene\n"));
        lines.collect::<String>().repeat(100)
    }

    fn settings() -> SkipGram {
        let settings =
            "width = 20\nwindow = 1\nepochs = 8\nmin_count = 2\nngrams = [2, 3, 4]\nseed = 1";
        toml::from_str(settings).unwrap()
    }

    fn trained_in(folder: &Path) -> Vectors {
        settings().train(&corpus(), Unit::Word, folder, |_, _, _| ()).unwrap();
        Vectors::load(folder).unwrap()
    }

    #[test]
    fn an_unseen_word_lands_beside_the_words_with_its_ending() {
        let vectors = trained_in(tempfile::tempdir().unwrap().path());
        let cosine = |a, b| {
            let a = vectors.vector(a);
            let b = vectors.vector(b);
            dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
        };
        assert!(!vectors.knows("bodus") && !vectors.knows("bodit"));
        assert!(cosine("bodus", "momus") > cosine("bodus", "momit"));
        assert!(cosine("bodit", "momit") > cosine("bodit", "momus"));
    }

    #[test]
    fn resumed_training_equals_unbroken_training() {
        let folder = tempfile::tempdir().unwrap();
        let dies_in_epoch_3 = |epoch, done, _| assert!(epoch < 3 || done == 0);
        let broken = || settings().train(&corpus(), Unit::Word, folder.path(), dies_in_epoch_3);
        assert!(catch_unwind(AssertUnwindSafe(broken)).is_err());

        let mut first_epoch = None;
        let watch = |epoch, _, _| first_epoch = first_epoch.or(Some(epoch));
        settings().train(&corpus(), Unit::Word, folder.path(), watch).unwrap();
        assert_eq!(first_epoch, Some(3));
        let resumed = Vectors::load(folder.path()).unwrap();
        let unbroken = trained_in(tempfile::tempdir().unwrap().path());
        assert!(resumed.input.values[..] == unbroken.input.values[..]);
    }

    #[test]
    fn graphemes_are_the_characters_of_each_word() {
        let mut sequences = Vec::new();
        for_each_sequence("^a$ ^Qe$\n", Unit::Grapheme, |sequence| {
            sequences.push(sequence.join("|"))
        });
        assert_eq!(sequences, ["^|a|$", "^|Q|e|$"]);
    }
}
