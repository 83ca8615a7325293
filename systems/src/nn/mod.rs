//! Building blocks of networks.

mod indices;
mod linear;
mod lstm;
mod parameters;
mod sequences;

pub use indices::{distinct, indices, starts};
pub use linear::Linear;
pub use lstm::{BiLstm, Lstm};
pub use parameters::{Parameters, Tensors};
pub use sequences::Sequences;

/// Whether dropout applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It does.
    Train,
    /// It does not.
    Evaluate,
}
