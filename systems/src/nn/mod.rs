//! Building blocks of networks.

mod arithmetic;
mod attention;
mod autograd;
mod bilstm;
mod counter;
mod embedding;
mod linear;
mod lstm;
mod mode;
mod parameters;
mod product;
mod reused;
mod transfer;
mod upload_buffer;
pub(crate) mod values;

pub use attention::{Memory, Spans};
pub use bilstm::BiLstm;
pub use counter::{Counts, count};
pub use embedding::embedded;
pub use linear::Linear;
pub use lstm::{BothWalks, BothWays, Lstm, States, Stepper, Walk};
pub use mode::Mode;
pub use parameters::{Parameters, Tensors};
pub use reused::Reused;
pub use transfer::{on_host, upload};
pub use upload_buffer::{UploadBuffer, Uploaded};

/// For a loss's `ignore_index`: a target that does not count, whose number no other has.
pub const IGNORED_TARGET: i64 = -100;
