//! Subword pieces from a unigram language model (Kudo 2018), as SentencePiece learns and applies it.

mod lattice;
mod seeds;
mod trainer;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use self::lattice::Lattice;
use self::seeds::Corpus;
use crate::corpus::Sentence;

/// Marks the start of a word.
const START: char = '▁';

/// The number of the piece that stands for a character which is no piece.
const UNKNOWN: usize = 0;

/// An unknown character has the lowest log-probability of any piece, less this.
const UNKNOWN_PENALTY: f64 = 10.0;

/// A piece and its log-probability.
type Scored = (String, f64);

/// Cuts words into numbered pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Pieces {
    /// By their numbers. The first is [`UNKNOWN`].
    scored: Vec<Scored>,
    numbers: HashMap<String, usize>,
    /// In characters.
    longest: usize,
    unknown_score: f64,
}

/// The pieces in a model's description.
#[derive(Serialize, Deserialize)]
struct Stored {
    vocab: Vec<Scored>,
}

impl Pieces {
    /// Learns about `count` pieces from the text that Wu & Nicolai's models read and write: a line
    /// for each word with its two neighbours, and a line for its lemma.
    ///
    /// SentencePiece leaves the rarest characters out of its count, but still writes them as they
    /// are, so that OpenNMT has a token for each. They are therefore pieces here, beyond `count`.
    pub fn learn(sentences: &[Sentence], count: usize) -> Self {
        let mut corpus = Corpus::default();
        for sentence in sentences {
            let forms = sentence.iter().map(|word| Some(&*word.form));
            let padded = Vec::from_iter([None].into_iter().chain(forms).chain([None]));
            for (window, word) in padded.windows(3).zip(sentence) {
                corpus.add_line(window);
                corpus.add_line(&[Some(word.lemma())]);
            }
        }
        trainer::train(&corpus, count)
    }

    /// Puts the unknown piece before some others.
    fn of(pieces: impl IntoIterator<Item = Scored>) -> Self {
        let unknown = ("<unk>".to_owned(), 0.0);
        Stored { vocab: [unknown].into_iter().chain(pieces).collect() }.into()
    }

    /// How many there are, with the unknown one.
    pub fn count(&self) -> usize {
        self.scored.len()
    }

    /// The numbers of a word's likeliest pieces. A run of unknown characters is one piece.
    pub fn cut(&self, word: &str) -> Vec<usize> {
        let mut pieces = Lattice::new(self, &format!("{START}{word}")).best_path();
        pieces.dedup_by(|later, earlier| *later == UNKNOWN && *earlier == UNKNOWN);
        pieces
    }

    /// The piece with a number. One that starts a word starts with `▁`.
    pub fn text(&self, piece: usize) -> &str {
        &self.scored[piece].0
    }

    /// The word that some pieces spell.
    pub fn join(&self, pieces: &[usize]) -> String {
        pieces.iter().flat_map(|&piece| self.text(piece).chars()).filter(|&c| c != START).collect()
    }
}

impl From<Stored> for Pieces {
    fn from(Stored { vocab: scored }: Stored) -> Self {
        let known = || scored.iter().enumerate().skip(UNKNOWN + 1);
        let lowest = known().map(|(_, (_, score))| *score).fold(0.0, f64::min);
        Self {
            numbers: known().map(|(number, (piece, _))| (piece.clone(), number)).collect(),
            longest: known().map(|(_, (piece, _))| piece.chars().count()).max().unwrap_or(1),
            unknown_score: lowest - UNKNOWN_PENALTY,
            scored,
        }
    }
}

impl From<Pieces> for Stored {
    fn from(pieces: Pieces) -> Self {
        Self { vocab: pieces.scored }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::corpus::{LabelledWord, Upos};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn pieces_are_repeatable_and_spell_any_word_of_known_letters(
            forms in vec("[aemtλ1.]{1,20}", 1..40),
            count in 1..60_usize,
        ) {
            let word = |form: &String| LabelledWord::new(form, "amo", Upos::X);
            let sentences = [forms.iter().map(word).collect()];
            let pieces = Pieces::learn(&sentences, count);
            prop_assert_eq!(&pieces, &Pieces::learn(&sentences, count));
            // The unknown piece, the start mark and the eight characters are there at any count.
            prop_assert!(pieces.count() <= count.max(10));

            let backwards: String = forms.concat().chars().rev().collect();
            prop_assert_eq!(pieces.join(&pieces.cut(&backwards)), backwards);
            let unknown = pieces.cut("amoЖЖ").into_iter().filter(|&piece| piece == UNKNOWN);
            prop_assert_eq!(unknown.count(), 1);
        }
    }
}
