//! The unigram language model that cuts words into pieces (Kudo 2018).

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use evalatin::architecture::nmt::Pieces;
use evalatin::corpus::Sentence;
use serde::{Deserialize, Serialize};
use tokenizers::Model;
use tokenizers::models::unigram::{Unigram, UnigramTrainer};

use crate::Error;

/// Marks the start of a word.
const START: char = '▁';

/// The first piece, which stands for any character that is no piece.
const UNKNOWN: &str = "<unk>";

/// The pieces with their log-probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnigramPieces(Unigram);

impl UnigramPieces {
    /// At most `count` pieces, from the distinct forms and lemmas of some sentences.
    ///
    /// Weighted by frequency, most pieces would be whole words, and a rare word a string of letters.
    /// Unweighted, they are stems and endings, which carry over to unseen forms.
    pub fn learn(sentences: &[Sentence], count: NonZeroUsize) -> Result<Self, Error> {
        let mut counts = BTreeMap::<_, u32>::new();
        for word in sentences.iter().flatten() {
            for text in [&word.form, word.lemma()] {
                *counts.entry(format!("{START}{text}")).or_default() += 1;
            }
        }
        // The trainer starts from the substrings that go on in several ways. In a list of distinct
        // words a whole word does not, so one that recurs gets a weightless twin as a second way.
        let repeated = counts.iter().filter(|&(_, &count)| count > 1);
        let twins: Vec<_> = repeated.map(|(word, _)| (format!("{word}{START}"), 0)).collect();
        let words = counts.into_keys().map(|word| (word, 1)).chain(twins).collect();

        let mut trainer = UnigramTrainer::default();
        trainer.show_progress = false;
        trainer.vocab_size = u32::try_from(count.get() - 1).unwrap_or(u32::MAX);
        let mut model = Unigram::default();
        trainer.do_train(words, &mut model).map_err(Error::Pieces)?;

        // The rarest characters get their places and their scores in the order of a hash set.
        // Sorting and a floor make the result repeatable.
        let floor = model.min_score + 1.0;
        let sorted: BTreeMap<_, _> =
            model.iter().map(|(piece, score)| (piece.clone(), score.max(floor))).collect();
        let all = [(UNKNOWN.to_owned(), floor)].into_iter().chain(sorted).collect();
        Unigram::from(all, Some(0), false).map(Self).map_err(Error::Pieces)
    }
}

impl Pieces for UnigramPieces {
    /// With the unknown one.
    fn count(&self) -> usize {
        self.0.get_vocab_size()
    }

    /// Its likeliest pieces.
    fn cut(&self, word: &str) -> Vec<usize> {
        let pieces = self.0.tokenize(&format!("{START}{word}")).expect("there is an unknown piece");
        pieces.into_iter().map(|piece| piece.id as usize).collect()
    }

    fn join(&self, pieces: &[usize]) -> String {
        let spelt: String =
            pieces.iter().filter_map(|&piece| self.0.id_to_token(piece as u32)).collect();
        spelt.replace(START, "")
    }
}

#[cfg(test)]
mod tests {
    use evalatin::corpus::{LabelledWord, Upos};

    use super::*;

    #[test]
    fn pieces_are_repeatable_and_spell_any_word_of_known_letters() {
        let word = |form: &str| LabelledWord::new(form, "amo", Upos::X);
        let text = "autem amat autem amant laudat autem laudant autem xyz autem";
        let sentences = [text.split(' ').map(word).collect()];
        let learn = |count: usize| UnigramPieces::learn(&sentences, count.try_into().unwrap());
        let pieces = learn(20).unwrap();
        assert!(pieces.count() <= 20 && pieces == learn(20).unwrap());
        assert_eq!(pieces.join(&pieces.cut("zamaty")), "zamaty");
        assert_eq!(pieces.cut("λ").last(), Some(&0));
        assert!(learn(5).unwrap_err().to_string().contains("network.pieces"));
    }
}
