//! The two kinds of label.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the two things that a system can predict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Lemmatisation.
    Lemma,
    /// Part-of-speech tagging.
    Pos,
}

impl Task {
    /// Both tasks, in the order of the tables.
    pub const ALL: [Self; 2] = [Self::Lemma, Self::Pos];

    /// The CoNLL-U column that holds this task's labels.
    pub fn column(self) -> &'static str {
        match self {
            Self::Lemma => "LEMMA",
            Self::Pos => "UPOS",
        }
    }

    /// The note that explains a missing score in this task.
    pub fn not_attempted(self) -> String {
        let cause = match self {
            Self::Lemma => "is all `_`",
            Self::Pos => "is all `_`, or of another tagset",
        };
        format!("the {self} task was not attempted: the {} column {cause}", self.column())
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lemma => "lemma",
            Self::Pos => "pos",
        })
    }
}
