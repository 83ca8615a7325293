use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::corpus::{BlindText, LabelledWord, Labels, Sentence, Task, Upos};
use crate::storage::Format;
use crate::submission::{Hypothesis, Predictions};
use crate::system::{System, SystemError};

pub(super) const TASKS: [Task; 2] = [Task::Lemma, Task::Pos];

/// Gives each form its most frequent lemma and its most frequent tag in training.
///
/// An unseen form is its own lemma, and gets the commonest tag of the forms that were seen once.
/// Ties go to the label that sorts first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lookup {
    format: Format<1>,
    forms: BTreeMap<String, (String, Upos)>,
    unseen: Upos,
}

impl Lookup {
    /// Counts the labels of the sentences.
    pub fn train(sentences: &[Sentence]) -> Self {
        let mut occurrences = BTreeMap::<&str, Vec<&LabelledWord>>::new();
        for word in sentences.iter().flatten() {
            occurrences.entry(&word.form).or_default().push(word);
        }
        let seen_once = occurrences.values().filter(|words| words.len() == 1);
        let unseen = most_frequent(seen_once.map(|words| words[0].upos())).unwrap_or(Upos::Noun);
        let forms = occurrences.into_iter().filter_map(|(form, words)| {
            let lemma = most_frequent(words.iter().map(|word| word.lemma()))?;
            let upos = most_frequent(words.iter().map(|word| word.upos()))?;
            Some((form.to_owned(), (lemma.to_owned(), upos)))
        });
        Self { format: Format, forms: forms.collect(), unseen }
    }
}

fn most_frequent<T: Ord>(labels: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    labels.for_each(|label| *counts.entry(label).or_default() += 1);
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(label, _)| label)
}

impl System for Lookup {
    fn tasks(&self) -> Vec<Task> {
        TASKS.to_vec()
    }

    fn predict(&mut self, text: &BlindText, _: NonZeroUsize) -> Result<Predictions, SystemError> {
        let label = |form: &str| {
            let (lemma, upos) =
                self.forms.get(form).cloned().unwrap_or_else(|| (form.to_owned(), self.unseen));
            vec![Hypothesis { labels: Labels::new(lemma, upos), probability: None }]
        };
        Ok(Predictions(text.forms().map(label).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_form_gets_its_commonest_labels_and_an_unseen_one_those_of_rare_words() {
        let words = [
            ("quod", "quod", Upos::Sconj),
            ("quod", "qui", Upos::Pron),
            ("quod", "qui", Upos::Pron),
            ("cum", "cum", Upos::Sconj),
            ("cum", "cum", Upos::Adp),
            ("cano", "cano", Upos::Verb),
        ];
        let word = |(form, lemma, upos): (&str, &str, _)| LabelledWord::new(form, lemma, upos);
        let mut lookup = Lookup::train(&[words.map(word).to_vec()]);
        let text =
            BlindText { sentences: vec![["quod", "cum", "arma"].map(String::from).to_vec()] };
        let predictions = lookup.predict(&text, NonZeroUsize::MIN).unwrap();
        let labels: Vec<_> = predictions
            .0
            .iter()
            .map(|best| (best[0].label(Task::Lemma), best[0].labels.upos().unwrap()))
            .collect();
        assert_eq!(labels, [("qui", Upos::Pron), ("cum", Upos::Adp), ("arma", Upos::Verb)]);
    }
}
