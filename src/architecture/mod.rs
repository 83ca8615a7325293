//! The kinds of system, a folder each, with all of a system but the arithmetic of its network.
//!
//! A folder's settings implement [`Design`], and are a variant of
//! [`recipe::Architecture`](crate::recipe::Architecture). `docs/development.md` shows how to add one.

pub mod bacon;
pub mod command;
pub mod ensemble;
pub mod exported;
pub mod joint;
pub mod lookup;
pub mod nmt;
pub mod transducer;

mod design;
mod learner;
pub mod network;
mod planner;
mod raw;

pub use design::{Design, Export, Goal, Request, Route};
pub use learner::{read_draws, read_training};
pub use planner::{PlanError, Planner};
