//! Trained models as ONNX files: writing them, and running them without libtorch.

mod bacon;
mod file;
mod graph;
mod joint;
mod proto;
mod sequences;
mod session;
mod system;
mod weights;

pub use file::{Card, Credit, ModelFile, OnnxError, SHIPPED};
pub use graph::Numbers;
pub use session::Engine;
pub use system::{Onnx, Source};
