//! Turns recipes into results: the plan of steps, and its execution here or on a cluster.

mod error;
mod estimate;
mod export;
mod graph;
mod members;
mod order;
mod outcome;
mod plan;
mod raw_corpus;
mod reproduce;
mod runner;
mod slurm;
mod step;
mod sweep;

pub use error::RunError;
pub use order::carry_out;
pub use runner::{Runner, Trained};
pub use slurm::{Slurm, SlurmError};
pub use sweep::preview;
