//! What the neural architectures share: schedules, costs, arrays and the beam search.
//!
//! Nothing here or in their folders names a tensor. They make batches of plain arrays, hand them to a
//! network in the worker or in ONNX Runtime, and decode the numbers that come back.

mod arrays;
pub mod beam;
mod cost;
mod schedule;

pub use arrays::{Numbering, Rows, distinct, spans};
pub use schedule::{Halving, OptimiserKind, Precision, Schedule, Selection};

pub(crate) use cost::{Cost, InWorker, lstm_weights};
