//! What lies behind a score: significance, errors, leaks, the papers' claims, and the gate for CI.

mod breakdown;
pub mod claims;
mod confusion;
mod gate;
mod leaks;
mod mistakes;
mod output;
mod ranking;
mod significance;
mod standings;

pub use breakdown::{ConventionLosses, Familiarity, Lexicon};
pub use confusion::{Confusion, OPEN_CLASSES};
pub use gate::{GateError, Move, Snapshot, Tolerance};
pub use leaks::{Leak, LeakError, LeakSearch, RUN_WORDS, Unreadable, find_leaks};
pub use mistakes::{Mistake, changed_verdicts, mistakes};
pub use output::{Judged, Output, Scope, TestSet, UnknownScope};
pub use ranking::{Entry, Pair, Place, Ranking};
pub use significance::{Estimate, Method, Resampling, Sentences, Test, holm};
pub use standings::Standing;
