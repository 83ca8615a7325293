//! The one training loop. It owns shuffling, validation, patience and checkpoints.

mod adam;
mod checkpoint;
mod epochs;

pub use epochs::{Report, Trainable, train};
