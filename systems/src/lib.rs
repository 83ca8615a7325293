//! The networks of `evalatin`. This is the only crate that names tch.
//!
//! Each has a folder with the name of its architecture's in [`evalatin::architecture`], which makes its
//! batches and decodes its output. [`run_job`] starts them.
//!
//! Tensor operations panic on a wrong shape, which is a bug and not an input error; the worker is a
//! process of its own, so the harness reports such a panic and goes on.

pub mod bacon;
pub mod joint;
pub mod nmt;
pub mod transducer;

pub mod cuda;
mod error;
mod job;
mod model;
mod neural;
pub mod nn;
pub mod train;

pub use error::Error;
pub use job::run_job;
pub use model::{Model, ModelFiles, Network};
