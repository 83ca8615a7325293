//! What a task's scorer looks at.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::corpus::{Document, Task, features};
use crate::metric::Formula;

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
    #[serde(rename = "metric", skip_serializing)]
    pub formula: Formula,
    /// What becomes of a sentence whose heads form no tree. It changes no count of valid output.
    #[serde(skip_serializing)]
    pub broken_trees: BrokenTrees,
    /// If dependency trees are scored, the tasks that are scored beside them. The manifest sets it
    /// from its `tasks` and `parsing`.
    #[serde(skip)]
    pub beside_trees: Option<Vec<Task>>,
}

/// What becomes of a system's sentence with a cycle, a second root or a head outside the sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BrokenTrees {
    /// The file is refused, as the organisers' scorer refuses it.
    #[default]
    Refused,
    /// All words of the sentence count as wrong.
    Wrong,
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

    /// The tasks whose labels are scored.
    pub fn tasks(&self) -> &[Task] {
        match &self.beside_trees {
            Some(tasks) => tasks,
            None if self.features.is_empty() => &Task::BASIC,
            None => &Task::ALL,
        }
    }

    /// Whether dependency trees are scored.
    pub fn scores_trees(&self) -> bool {
        self.beside_trees.is_some()
    }

    /// Whether nothing but trees is scored, so that systems are given the gold labels.
    pub fn scores_only_trees(&self) -> bool {
        self.tasks().is_empty()
    }

    /// Whether a system's file is a parser's. Some taggers fill HEAD with dummy values, so where
    /// labels are scored too, a file needs relations.
    pub fn is_parse(&self, document: &Document) -> bool {
        let syntax = document.syntax();
        self.scores_trees()
            && (syntax.has_relations() || (self.scores_only_trees() && syntax.has_heads()))
    }

    /// A document with only the labels of `tasks`. Where trees are scored it keeps them all, because
    /// MLAS and BLEX need every label.
    pub fn without_labels_beyond(&self, tasks: &[Task], document: Document) -> Document {
        if self.scores_trees() || !document.has_labels_beyond(tasks) {
            return document;
        }
        document.only(tasks).with_trees_of(&document)
    }

    /// The same scoring, under which no tree is refused. It serves trees that were once accepted.
    pub fn allowing_broken_trees(&self) -> Self {
        Self { broken_trees: BrokenTrees::Wrong, ..self.clone() }
    }

    /// Whether a label is right, where only this task's features count.
    #[inline]
    pub fn accepts(&self, task: Task, gold: &str, given: &str) -> bool {
        task.accepts_counting(gold, given, |name| self.counts_feature(name))
    }

    /// Those of a word's features that count, in order.
    pub fn counted(&self, all: &str) -> String {
        features::joined(features::counted(all, |name| self.counts_feature(name)))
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
        let reduced = kept.relabelled(|index, task| match task {
            Task::Feats => &features[index],
            _ => kept.word(index).label(task),
        });
        reduced.with_trees_of(&kept)
    }

    fn counts_feature(&self, name: &str) -> bool {
        self.features.iter().any(|counted| counted == name)
    }
}
