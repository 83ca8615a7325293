//! Turns recipes into results, here or on a cluster.
//!
//! A [`Runner`] plans the steps of its recipes, runs those that the cache lacks, and scores and stores
//! what they made.

mod error;
mod export;
mod members;
mod order;
mod outcome;
mod recipe_plan;
mod reproduce;
mod runner;
mod scheduler;
mod slurm;
mod sweep;

pub use error::{MemberError, RunError};
pub use order::carry_out;
pub use runner::{Runner, Trained};
pub use slurm::{Slurm, SlurmError};
pub use sweep::preview;
