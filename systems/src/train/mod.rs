//! The one training loop. It owns shuffling, validation, patience and checkpoints.

mod checkpoint;
mod epochs;
mod optimiser;

pub use epochs::{Report, Trainable, train};
