//! The one training loop. It owns shuffling, validation, patience and checkpoints.

mod checkpoint;
mod epochs;
mod losses;
mod optimiser;
mod rule;
mod sparse;
mod trainable;

pub use epochs::{Report, batches, train};
pub use losses::for_each_loss;
pub use optimiser::{Optimiser, Update};
pub use trainable::Trainable;
