//! The tasks that a team can send a file for.

use std::fmt;

use crate::corpus::{Document, Task};
use crate::dataset::Scoring;
use crate::metric::{Metric, TreeMetric};
use crate::storage::Digest;

/// Other words that teams write for a task, each with the task's own name.
const SYNONYMS: [(&str, &str); 7] = [
    ("lemmas", "lemma"),
    ("lemmatization", "lemma"),
    ("lemmatisation", "lemma"),
    ("upos", "pos"),
    ("feat", "feats"),
    ("features", "feats"),
    ("ufeats", "feats"),
];

/// What a file is sent for. It displays as in the names of files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CampaignTask {
    /// One column of labels, which has a metric of its own.
    Labels(Task),
    /// Dependency trees, which serve all the metrics of parsing.
    Parsing,
}

impl CampaignTask {
    /// Those that a manifest scores.
    pub(super) fn all(scoring: &Scoring) -> Vec<Self> {
        let labels = scoring.tasks().iter().copied().map(Self::Labels);
        labels.chain(scoring.scores_trees().then_some(Self::Parsing)).collect()
    }

    /// Whether a word of a file's name, in lower case, stands for this task.
    pub(super) fn is_called(self, word: &str) -> bool {
        let name = self.to_string();
        word == name || SYNONYMS.contains(&(word, &name))
    }

    /// The metric that looks at all of its columns and at no others.
    pub(super) fn main_metric(self) -> Metric {
        match self {
            Self::Labels(task) => task.into(),
            Self::Parsing => TreeMetric::Las.into(),
        }
    }

    /// Whether a document has anything to score in this task.
    pub(super) fn is_attempted(self, document: &Document, scoring: &Scoring) -> bool {
        match self {
            Self::Labels(task) => document.has_labels(task),
            Self::Parsing => scoring.is_parse(document),
        }
    }

    /// Identifies what a document has in this task, whatever its comments and other columns are.
    pub(super) fn digest(self, document: &Document) -> Digest {
        match self {
            Self::Labels(task) => Digest::of(Vec::from_iter(document.labels(task)).join("\n")),
            Self::Parsing => {
                let syntax = document.syntax();
                let arc = |word| (syntax.head(word), syntax.relation(word));
                Digest::of_json(&Vec::from_iter((0..document.words().len()).map(arc)))
            }
        }
    }
}

impl fmt::Display for CampaignTask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.main_metric().task_name())
    }
}
