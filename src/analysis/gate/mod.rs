//! The gate for a user's CI: a [`Snapshot`] of scores, and what has moved since.
//!
//! It fails closed: whatever keeps it from checking what was snapshotted is a [`GateError`].

mod error;
mod file;
mod moves;
mod origin;
mod snapshot;

pub use error::GateError;
pub use file::SnapshotFile;
pub use moves::{Move, Tolerance};
pub use origin::Origin;
pub use snapshot::{Scored, Snapshot};
