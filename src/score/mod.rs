//! Scoring. Scores are integer counts; percentages appear only when they are shown.

mod align;
mod conventions;
mod counts;
mod evaluate;
mod folder;
mod mismatch;
mod official;
mod scorecard;
mod surface;

pub use align::MAX_MULTIWORD_SPAN;
pub use counts::{Accuracy, Counts};
pub use evaluate::{Evaluation, ScoreError, evaluate};
pub use folder::score_files;
pub use mismatch::Mismatch;
pub use scorecard::{Scorecard, TextScores};

/// Rises whenever the same files would get other counts. Tables carry it in their signature.
pub const SCORER_VERSION: u32 = 1;
