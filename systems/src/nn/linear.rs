use tch::Tensor;

use super::{Mode, Parameters};

/// An affine layer.
#[derive(Debug)]
pub struct Linear {
    weight: Tensor,
    bias: Tensor,
}

impl Linear {
    /// Adds the layer's weights under `name`.
    pub fn new(parameters: &mut Parameters, name: &str, input: i64, output: i64) -> Self {
        Self {
            weight: parameters.uniform(&format!("{name}.weight"), &[output, input], input),
            bias: parameters.uniform(&format!("{name}.bias"), &[output], input),
        }
    }

    /// From `[rows, input]` to `[rows, output]`.
    pub fn forward(&self, rows: &Tensor, mode: Mode) -> Tensor {
        mode.linear(rows, &self.weight, Some(&self.bias))
    }
}
