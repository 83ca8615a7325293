//! The model that `evalatin tag` runs by default. It is not for commercial use.

/// Its ONNX file.
pub static ONNX: &[u8] = include_bytes!("joint-shipped.onnx");
