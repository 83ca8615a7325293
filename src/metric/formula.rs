//! Accuracy and F1.

use serde::{Deserialize, Serialize};

use super::MetricScore;

/// How counts become a figure. The two agree whenever the system has as many words as the gold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Formula {
    /// Correct words over gold words, as in EvaLatin 2020 and 2022.
    #[default]
    Accuracy,
    /// Twice the correct words over gold and system words together, as in Universal Dependencies.
    F1,
}

impl Formula {
    /// Its name within a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::F1 => "F1",
        }
    }

    /// The score of a system that has `predicted` words, and `correct` of the `gold` words right.
    pub fn score(self, correct: u64, gold: u64, predicted: u64) -> MetricScore {
        let predicted = (self == Self::F1 && predicted != gold).then_some(predicted);
        MetricScore { correct, total: gold, predicted }
    }
}
