use tch::Tensor;

use super::Lstm;
use crate::nn::{Mode, Reused};

/// An [`Lstm`] that is run a step at a time, because each step's input depends on the last's output.
#[derive(Debug)]
pub struct Stepper {
    input: Reused,
    recurrent: Reused,
    bias: Tensor,
}

impl Stepper {
    /// Serves for one forward and one backward pass.
    pub fn new(lstm: &Lstm, mode: Mode) -> Self {
        let [input, recurrent, input_bias, recurrent_bias] = &lstm.weights;
        let [input, recurrent] = [input, recurrent].map(|weight| Reused::new(weight, mode));
        Self { input, recurrent, bias: input_bias + recurrent_bias }
    }

    /// The share of the gates, `[rows, 4 × hidden]`, that comes from the input and the biases.
    pub fn project(&self, input: &Tensor) -> Tensor {
        self.input.times(input) + &self.bias
    }

    /// The next hidden and cell state. `shares` come from this or from [`Lstm::project`]. The state
    /// may have a single row, which then serves them all.
    pub fn step(&self, shares: &Tensor, [hidden, cell]: &[Tensor; 2]) -> [Tensor; 2] {
        let gates = (self.recurrent.times(hidden) + shares).chunk(4, 1);
        let [input, forget, candidate, output] = &gates[..] else { unreachable!() };
        let cell = forget.sigmoid() * cell + input.sigmoid() * candidate.tanh();
        [output.sigmoid() * cell.tanh(), cell]
    }
}
