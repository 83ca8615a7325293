//! What a task's scorer looks at.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::corpus::features::{self, UNALIGNED};
use crate::corpus::{Document, Task};

/// The features that the scorer of Universal Dependencies counts.
const UNIVERSAL_FEATURES: &str = "Abbr Animacy Aspect Case Definite Degree Evident Foreign Gender \
    Mood NumType Number Person Polarity Polite Poss PronType Reflex Tense VerbForm Voice";

/// A manifest's `[scoring]`. By default every word counts, and features do not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scoring {
    /// The names of the features that count. A task without features has none.
    pub features: Vec<String>,
    /// Forms, in lower case, that are taken out of both files before they are aligned.
    pub skipped_forms: BTreeSet<String>,
    /// How counts become a figure. It changes no count, so it is no part of the gold digest.
    #[serde(skip_serializing)]
    pub metric: Metric,
}

/// How a task's figure follows from the counts. The two differ only if a system has its own tokenisation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Correct words over gold words, as in EvaLatin.
    #[default]
    Accuracy,
    /// Twice the correct words over gold and system words together, as in Universal Dependencies.
    F1,
}

impl Metric {
    /// Its name within a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::F1 => "F1",
        }
    }
}

impl Scoring {
    /// The same for a task with features: if it names none, the universal ones count.
    pub fn with_features(mut self) -> Self {
        if self.features.is_empty() {
            self.features = UNIVERSAL_FEATURES.split(' ').map(String::from).collect();
        }
        self
    }

    /// Whether every word counts, and no feature does.
    pub fn is_plain(&self) -> bool {
        self.features.is_empty() && self.skipped_forms.is_empty()
    }

    /// The tasks that have a row in the organisers' layout.
    pub fn tasks(&self) -> &'static [Task] {
        if self.features.is_empty() { &Task::BASIC } else { &Task::ALL }
    }

    /// As [`Task::accepts`], for the features that count.
    #[inline]
    pub fn accepts(&self, task: Task, gold: &str, given: &str) -> bool {
        match task {
            Task::Feats if gold != given => features::are_same(self.items(gold), self.items(given)),
            _ => task.accepts(gold, given),
        }
    }

    /// Those of a word's features that count, in order.
    pub fn counted(&self, features: &str) -> String {
        features::joined(self.items(features))
    }

    /// For each word of a document, whether it counts.
    pub fn kept_words(&self, document: &Document) -> Vec<bool> {
        let skipped = HashSet::from_iter(self.skipped_forms.iter().map(String::as_str));
        let mut lowered = String::new();
        let mut is_kept = |form: &str| {
            if form.bytes().all(|byte| byte.is_ascii_lowercase()) {
                return !skipped.contains(form);
            }
            lowered.clear();
            lowered.extend(form.chars().flat_map(char::to_lowercase));
            !skipped.contains(&*lowered)
        };
        let mut kept = Vec::with_capacity(document.words().len());
        for token in document.all_tokens() {
            let is_token_kept = !token.is_multiword || is_kept(token.form);
            kept.extend(token.words.map(|word| is_token_kept && is_kept(document.word(word).form)));
        }
        kept
    }

    /// A document less its skipped forms.
    pub fn without_skipped<'a>(&self, document: &'a Document) -> Cow<'a, Document> {
        match self.skipped_forms.is_empty() {
            true => Cow::Borrowed(document),
            false => Cow::Owned(document.filtered(&self.kept_words(document))),
        }
    }

    /// A document with only the words and the features that count.
    pub fn reduced(&self, document: &Document) -> Document {
        let kept = self.without_skipped(document);
        let features = Vec::from_iter(kept.labels(Task::Feats).map(|all| self.counted(all)));
        kept.relabelled(|index, task| match task {
            Task::Feats => &features[index],
            _ => kept.word(index).label(task),
        })
    }

    fn items<'a>(&self, features: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        features::items(features).filter(|&item| {
            let (name, _) = features::split(item);
            self.features.iter().any(|counted| counted == name) || item == UNALIGNED
        })
    }
}
