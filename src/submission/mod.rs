//! A system's predictions on a test set: storing, loading and exporting them.

mod contents;
mod declaration;
mod error;
mod export;
mod import;
mod labels;
mod name;
mod parses;
mod prediction;
mod record;
mod scoring;
mod store;
mod stored;
mod sweep;

pub use crate::dataset::Modality;
pub use declaration::{Declaration, DeclarationError};
pub use error::StoreError;
pub use export::{ExportError, Run, export};
pub use import::{ImportError, Replace, import};
pub use name::{FIRST_SEED, split_reference, split_seed, with_seed};
pub use parses::{Parses, ScoredParse, broken_trees_caution};
pub use prediction::{Doubts, Hypothesis, Predictions, Probability};
pub use record::{Epoch, Provenance, Record, StepRecord, TextRecord, Training};
pub use scoring::{ScoringError, score_predictions};
pub use store::{REFERENCE, Store};
pub use stored::Submission;
pub use sweep::{SweepDesign, SweepRecord, Trial, TrialResult};

pub(crate) use store::check_name;
