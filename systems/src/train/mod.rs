//! The one training loop. It owns shuffling, validation, patience and checkpoints.

mod checkpoint;
mod epochs;
mod optimiser;
mod rule;

pub use epochs::{Report, Trainable, batches, train};
pub use optimiser::{Optimiser, Update};
