//! What lies behind a score: significance, errors, leaks, the papers' claims, and the gate for CI.

mod arcs;
mod breakdown;
mod cautions;
pub mod claims;
mod confusion;
mod description;
mod difference;
mod features;
mod gate;
mod leaks;
mod mistakes;
mod output;
mod ranking;
mod scoreboard;
mod seed_variance;
mod seeds;
mod significance;
mod standings;
mod systems;
mod tally;

pub use arcs::{JudgedArc, by_relation};
pub use breakdown::{ConventionLosses, Familiarity, TrainingForms};
pub use cautions::{cautions, guard_findings, is_about_removal};
pub use confusion::{Confusion, OPEN_CLASSES};
pub use description::{Description, PUBLISHED};
pub use difference::{Compared, SeedPool, Testing};
pub use features::FeatureConfusion;
pub use gate::{GateError, Move, Origin, Scored, Snapshot, SnapshotFile, Tolerance};
pub use leaks::{Leak, LeakError, LeakSearch, RUN_WORDS, Unreadable, find_leaks};
pub use mistakes::{Mistake, changed_verdicts, mistakes};
pub use output::{Judged, Output, Scope, TestSet, UnknownScope};
pub use ranking::{Entry, Pair, Pairs, Ranked, Ranking, TooManyResamples};
pub use scoreboard::{Figure, Line, Order, Run, Scoreboard};
pub use seed_variance::{SeedEstimate, SeedVariance};
pub use seeds::{experiment_name, group_by_experiment};
pub use significance::{Estimate, Method, Resampling, Sentences, Test, holm, shown_p};
pub use standings::Standing;
pub use systems::{
    Found, NamedRecord, StoredRun, by_system, family, find_system, run_name, system_name,
};
pub use tally::Tally;
