//! Runs a model of EvaLatin's conventions on text with other ones. `tag` and a score both do it here.

use std::num::NonZeroUsize;

use serde::Serialize;

use super::{System, SystemError, predict};
use crate::corpus::{BLANK, BlindText, Document, Labels, Task, Token, Upos};
use crate::submission::{Hypothesis, Predictions};
use crate::text::Enclitic;

/// A longer sentence is labelled in parts, since a network takes some 20 kB for each word that it sees
/// at once. EvaLatin's longest has 328 words.
const WINDOW_WORDS: usize = 1000;

/// Sentences that may have punctuation and split-off enclitics among their words.
#[derive(Clone, Debug, Serialize)]
pub struct TreebankText(pub Vec<Vec<TreebankWord>>);

/// A word without its labels.
#[derive(Clone, Debug, Serialize)]
pub struct TreebankWord {
    /// Its form.
    pub form: String,
    /// Whether it is a later word of a multiword token.
    pub is_attached: bool,
}

impl TreebankText {
    /// The words of a document.
    pub fn of(document: &Document) -> Self {
        let words_of = |token: Token| {
            let first = token.words.start;
            token.words.map(move |index| TreebankWord {
                form: document.word(index).form.to_owned(),
                is_attached: index > first,
            })
        };
        let sentence = |words| document.tokens(words).flat_map(words_of).collect();
        Self(document.sentences().map(sentence).collect())
    }
}

/// As [`predict`], but punctuation and enclitics are labelled by rule. The task of 2020 has neither
/// as words, so a system is shown them only if it asks.
pub fn predict_with_rules(
    system: &mut dyn System,
    text: &TreebankText,
    n_best: NonZeroUsize,
) -> Result<Predictions, SystemError> {
    let knows_enclitics = system.knows_enclitics();
    let reads_punctuation = system.reads_punctuation();
    let is_shown = |ruled: &Option<Labels>| match ruled {
        Some(labels) => reads_punctuation && labels.upos() == Some(Upos::Punct),
        None => true,
    };
    let mut ruled = Vec::new();
    let mut sentences = Vec::new();
    for words in &text.0 {
        let mut forms = Vec::new();
        for word in words {
            let labels = by_rule(word, knows_enclitics);
            if is_shown(&labels) {
                forms.push(word.form.clone());
            }
            ruled.push(labels);
        }
        sentences.extend(forms.chunks(WINDOW_WORDS).map(<[String]>::to_vec));
    }
    let tasks = system.tasks();
    let mut predicted = predict(system, &BlindText { sentences }, n_best)?.0.into_iter();
    let of_word = |ruled: Option<Labels>| {
        let of_system = if is_shown(&ruled) { predicted.next() } else { None };
        let certain = |labels: Labels| {
            vec![Hypothesis::certain(labels.with(Task::Feats, BLANK).only(&tasks))]
        };
        ruled.map(certain).or(of_system)
    };
    Ok(Predictions(ruled.into_iter().flat_map(of_word).collect()))
}

fn by_rule(
    TreebankWord { form, is_attached }: &TreebankWord,
    knows_enclitics: bool,
) -> Option<Labels> {
    if !form.contains(char::is_alphanumeric) {
        return Some(Labels::new(form, Upos::Punct));
    }
    Enclitic::marked(form, *is_attached).filter(|_| !knows_enclitics)?.labels()
}
