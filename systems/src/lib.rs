//! The neural systems of `evalatin`. This is the only crate that names tch.
//!
//! Tensor operations panic on a wrong shape, which is a bug and not an input error; the worker is a
//! process of its own, so the harness reports such a panic and goes on.

pub mod bacon;
mod beam;
pub mod cuda;
mod error;
mod job;
pub mod joint;
pub mod nmt;
pub mod nn;
pub mod train;
pub mod transducer;

pub use error::Error;
pub use job::run_job;
