use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, Task};
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};

use super::Translator;
use super::translator::{Translation, hypotheses};

/// The two models as one system. A lemma and a tag have the product of their probabilities.
#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    /// The one that writes lemmas.
    pub lemmas: Translator<'a>,
    /// The one that writes tags.
    pub tags: Translator<'a>,
}

impl System for Pair<'_> {
    fn tasks(&self) -> Vec<Task> {
        Task::ALL.to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let words = self.lemmas.translate(text).into_iter().zip(self.tags.translate(text));
        Ok(Predictions(
            words.map(|(lemmas, tags)| hypotheses(pairs(&lemmas, &tags), n_best)).collect(),
        ))
    }
}

/// All pairs, the likeliest first. A tie goes to the likelier lemma.
fn pairs(lemmas: &[Translation], tags: &[Translation]) -> Vec<Translation> {
    let mut pairs = Vec::new();
    for ((lemma, _), of_lemma) in lemmas {
        pairs.extend(
            tags.iter().map(|((_, tag), of_tag)| ((lemma.clone(), *tag), of_lemma * of_tag)),
        );
    }
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    pairs
}

#[cfg(test)]
mod tests {
    use evalatin::corpus::Upos::{Noun, Verb};

    use super::*;

    #[test]
    fn a_pair_has_the_product_of_its_probabilities() {
        let [lex, lego] = ["lex", "lego"].map(|lemma| Some(lemma.to_owned()));
        let lemmas = [((lex.clone(), None), 0.5), ((lego.clone(), None), 0.25)];
        let tags = [((None, Some(Noun)), 0.5), ((None, Some(Verb)), 0.25)];
        let expected =
            [(&lex, Noun, 0.25), (&lex, Verb, 0.125), (&lego, Noun, 0.125), (&lego, Verb, 0.0625)];
        assert_eq!(
            pairs(&lemmas, &tags),
            expected.map(|(lemma, tag, p)| ((lemma.clone(), Some(tag)), p))
        );
    }
}
