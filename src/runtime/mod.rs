//! What networks run on: libtorch and ONNX Runtime, the worker process, and devices.

mod device;
mod host;
mod libtorch;
mod onnx;
mod process;
pub mod protocol;
mod wheels;
mod worker;

pub use device::{Backend, DeviceChoice};
pub use host::Host;
pub use libtorch::{Flavour, Runtime, RuntimeError};
pub use onnx::OnnxRuntime;
pub use worker::WorkerError;

pub(crate) use process::run_within;
pub(crate) use worker::{AssignedWorker, Worker};
