/// The file of the model that is built in, unless the build leaves out the feature `built-in-model`.
/// As a constant, it would be copied for each use.
#[cfg(feature = "built-in-model")]
pub static SHIPPED: Option<&[u8]> = Some(evalatin_model::ONNX);

/// This build leaves out the feature `built-in-model`.
#[cfg(not(feature = "built-in-model"))]
pub static SHIPPED: Option<&[u8]> = None;
