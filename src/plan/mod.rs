//! Steps, the plan that orders them, and the cache of their results.
//!
//! An architecture adds its [`Step`]s to a [`Plan`]. Each gets a folder that is named by a digest of
//! its key and of its inputs' keys, so recipes share the steps that they have in common.
//! [`Plan::run`] fills that folder, unless its `done.json` shows that it already holds an undamaged
//! result of the same inputs.

mod graph;
mod receipt;
mod run;
mod step;

pub use graph::{Node, Plan};
pub use step::{History, Inputs, Key, Measured, Place, Site, Step, StepError, StepId};
