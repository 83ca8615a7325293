//! Building blocks of networks.

mod attention;
mod autograd;
mod bilstm;
mod counter;
mod indices;
mod linear;
mod lstm;
mod mode;
mod parameters;
mod product;
mod reused;
pub(crate) mod values;

pub use attention::Memory;
pub use bilstm::BiLstm;
pub use counter::{Counts, count};
pub use indices::{NO_IGNORED_TARGET, embedded, indices, matrix, on_host, rows, upload};
pub use linear::Linear;
pub use lstm::{BothWays, Lstm, States, Stepper};
pub use mode::Mode;
pub use parameters::{Parameters, Tensors};
pub use reused::Reused;
