//! The library's entry point: a typed function for each of the main commands.
//!
//! The functions return values and print nothing. The command line and the Python package are thin
//! layers over them. The [crate's front page](crate) has examples.

mod check;
mod compare;
mod context;
mod error;
mod errors;
mod input;
pub mod names;
mod rank;
mod score;
pub(crate) mod selection;
mod table;
mod tag;
mod tag_files;
mod tag_progress;
mod tag_tei;
mod validate;

pub use check::{Checked, check, update_snapshot};
pub use compare::{CompareOptions, Comparison, RESAMPLES, compare};
pub use context::Context;
pub use error::{Error, Result};
pub use errors::{ErrorsOptions, errors};
pub use input::Input;
pub use rank::{Campaign, CampaignTable, RankOptions, rank};
pub use score::{PairScores, Scores, score, score_against};
pub use table::{TableOptions, View, table};
pub use tag::{TagOptions, Tagged, load_engine, load_model, tag};
pub use tag_files::{MAX_JOBS, ModelChoice, StreamOptions, tag_files, tag_into_folder};
pub use tag_tei::{TaggedTei, tag_tei};
pub use validate::validate;
