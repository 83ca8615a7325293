//! The kinds of label, and the one rule for whether a label is right.

use std::fmt;

use enum_map::{Enum, EnumMap};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{BLANK, features};

/// One of the things that a system can predict.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Enum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Lemmatisation.
    Lemma,
    /// Part-of-speech tagging.
    Pos,
    /// Morphological features. A word that has none has the label `_`.
    Feats,
}

/// One value for each task.
pub type ByTask<T> = EnumMap<Task, T>;

impl Task {
    /// All tasks, in the order of the tables. A manifest says which it has, and a system which it attempts.
    pub const ALL: [Self; Self::LENGTH] = [Self::Lemma, Self::Pos, Self::Feats];

    /// The tasks that every stored format has a place for, and that a manifest has by default.
    pub const BASIC: [Self; 2] = [Self::Lemma, Self::Pos];

    /// Its name within a heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Lemma => "lemma",
            Self::Pos => "POS",
            Self::Feats => "features",
        }
    }

    /// The CoNLL-U column that holds this task's labels.
    pub fn column(self) -> &'static str {
        match self {
            Self::Lemma => "LEMMA",
            Self::Pos => "UPOS",
            Self::Feats => "FEATS",
        }
    }

    /// Whether a system's label counts as the gold one, where every feature counts.
    #[inline]
    pub fn accepts(self, gold: &str, given: &str) -> bool {
        self.accepts_counting(gold, given, |_| true)
    }

    /// The one rule for whether a label is right, which validation, scores and analysis all use.
    /// Only the features whose name `is_counted` are compared.
    #[inline]
    pub fn accepts_counting(
        self,
        gold: &str,
        given: &str,
        is_counted: impl Fn(&str) -> bool,
    ) -> bool {
        gold == given
            || match self {
                // The organisers' scorer lets a missing gold lemma match that of any aligned word.
                Self::Lemma if gold == BLANK => given != features::UNALIGNED,
                Self::Lemma => gold.nfd().eq(given.nfd()),
                Self::Pos => false,
                Self::Feats => features::are_same(
                    features::counted(gold, &is_counted),
                    features::counted(given, &is_counted),
                ),
            }
    }

    /// The note that explains a missing score in this task.
    pub fn not_attempted(self) -> String {
        let other_tagset = if self == Self::Pos { ", or of another tagset" } else { "" };
        format!(
            "the {self} task was not attempted: the {} column is all `_`{other_tagset}",
            self.column()
        )
    }
}

/// Its name in files and tables.
impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
