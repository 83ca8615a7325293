//! Scoring. Scores are integer counts; percentages appear only when they are shown.

mod align;
mod conventions;
mod counterpart;
mod counts;
mod error;
mod evaluate;
mod extra_words;
mod folder;
mod labels;
mod mismatch;
mod official;
mod pairing;
mod scorecard;
mod surface;
mod trees;
mod validate;

pub use conventions::Recoverable;
pub use counterpart::{Counterpart, counterparts};
pub use counts::{Accuracy, Counts, Spread};
pub use error::ScoreError;
pub use evaluate::{Evaluation, evaluate, evaluate_with};
pub use extra_words::ExtraWords;
pub use folder::{ScoredFiles, score_document, score_files};
pub use mismatch::Mismatch;
pub use official::OfficialLayout;
pub use scorecard::{MetricScores, Scorecard, TextScores};
pub use surface::MAX_MULTIWORD_SPAN;
pub use trees::{TreeComparison, check_trees};
pub use validate::{Problem, Severity, validate_files};

pub(crate) use validate::{Strictness, Validator};

pub(crate) use evaluate::check_annotated;

/// Rises whenever the same files would get other counts. Tables carry it in their signature.
pub const SCORER_VERSION: u32 = 1;
