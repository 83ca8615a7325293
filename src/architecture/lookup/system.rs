use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::corpus::{BLANK, BlindText, LabelledWord, Labels, Sentence, Task, Upos};
use crate::storage::Format;
use crate::submission::{Hypothesis, Predictions};
use crate::system::{System, SystemError};

/// The tasks whose labels it counts.
pub(super) const TASKS: &[Task] = &[Task::Lemma, Task::Pos, Task::Feats];

/// Gives each form its most frequent lemma and its most frequent tag in training, and the
/// features that it most often has with that tag.
///
/// An unseen form is its own lemma, and gets the commonest tag and features of the forms that were seen once.
/// Ties go to the label that sorts first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lookup {
    format: Format<1>,
    forms: BTreeMap<String, (String, Upos)>,
    unseen: Upos,
    /// None if no word had any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    features: Option<Features>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Features {
    forms: BTreeMap<String, String>,
    unseen: String,
}

impl Lookup {
    /// Counts the labels of the sentences.
    pub fn train(sentences: &[Sentence]) -> Self {
        let mut occurrences = BTreeMap::<&str, Vec<&LabelledWord>>::new();
        for word in sentences.iter().flatten() {
            occurrences.entry(&word.form).or_default().push(word);
        }
        let seen_once = occurrences.values().filter(|words| words.len() == 1);
        let seen_once = Vec::from_iter(seen_once.map(|words| words[0]));
        let unseen = most_frequent(seen_once.iter().map(|word| word.upos())).unwrap_or(Upos::Noun);
        let mut forms = BTreeMap::new();
        let mut features = BTreeMap::new();
        for (form, words) in occurrences {
            let lemma = most_frequent(words.iter().map(|word| word.lemma()));
            if let Some((lemma, upos)) = lemma.zip(most_frequent(words.iter().map(|it| it.upos())))
            {
                forms.insert(form.to_owned(), (lemma.to_owned(), upos));
                features.extend(usual_features(&words, upos).map(|it| (form.to_owned(), it)));
            }
        }
        let features = (!features.is_empty()).then(|| Features {
            forms: features,
            unseen: usual_features(&seen_once, unseen).unwrap_or(BLANK.to_owned()),
        });
        Self { format: Format, forms, unseen, features }
    }
}

fn usual_features(words: &[&LabelledWord], upos: Upos) -> Option<String> {
    let with_tag = words.iter().filter(|word| word.upos() == upos);
    most_frequent(with_tag.filter_map(|word| word.labels.get(Task::Feats))).map(String::from)
}

fn most_frequent<T: Ord>(labels: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    labels.for_each(|label| *counts.entry(label).or_default() += 1);
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(label, _)| label)
}

impl System for Lookup {
    fn tasks(&self) -> Vec<Task> {
        if self.features.is_some() { TASKS.to_vec() } else { Task::BASIC.to_vec() }
    }

    fn predict(&mut self, text: &BlindText, _: NonZeroUsize) -> Result<Predictions, SystemError> {
        let label = |form: &str| {
            let (lemma, upos) =
                self.forms.get(form).cloned().unwrap_or_else(|| (form.to_owned(), self.unseen));
            let mut labels = Labels::new(lemma, upos);
            let features =
                self.features.as_ref().map(|it| it.forms.get(form).unwrap_or(&it.unseen));
            labels.set(Task::Feats, features.map(String::as_str));
            vec![Hypothesis { labels, probability: None, doubts: None }]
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
