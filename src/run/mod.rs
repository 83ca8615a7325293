//! Turns recipes into results: the plan of steps, its execution, and the worker that runs networks.

mod device;
mod error;
mod estimate;
mod export;
mod members;
mod onnx_runtime;
mod order;
mod other_corpora;
mod outcome;
mod plan;
pub mod protocol;
mod raw_corpus;
mod reproduce;
mod runner;
mod runtime;
mod schedule;
mod slurm;
mod step;
mod sweep;
mod training_set;
mod wheels;
mod worker;

pub use device::DeviceChoice;
pub use error::RunError;
pub use onnx_runtime::OnnxRuntime;
pub use order::carry_out;
pub use runner::{Runner, Trained};
pub use runtime::{Flavour, Runtime, RuntimeError};
pub use slurm::{Slurm, SlurmError};
pub use sweep::preview;
pub use worker::WorkerError;
