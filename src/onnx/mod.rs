//! ONNX, for any architecture: building a graph, the model file, and running it without libtorch.

mod file;
mod graph;
mod lstm;
mod parts;
mod proto;
mod sequences;
mod session;
mod shipped;
mod weights;

pub use file::{Card, Contents, Credit, ModelFile, OnnxError};
pub use graph::Numbers;
pub use session::Engine;
pub use shipped::SHIPPED;

pub(crate) use graph::Graph;
pub(crate) use parts::Parts;
pub(crate) use proto::element;
pub(crate) use sequences::{SENTENCES, Sequences};
pub(crate) use session::{Feed, Front, Session};
pub(crate) use weights::{Weight, Weights};
