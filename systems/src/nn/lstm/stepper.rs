use tch::Tensor;
use torch_sys::C_tensor;

use super::Lstm;
use crate::nn::counter::as_one_kernel;
use crate::nn::{Mode, Reused};

/// An [`Lstm`] that is run a step at a time, because each step's input depends on the last's output.
#[derive(Debug)]
pub struct Stepper {
    input: Reused,
    recurrent: Reused,
}

impl Stepper {
    /// Serves for one forward and one backward pass.
    pub fn new(lstm: &Lstm, mode: Mode) -> Self {
        let [input, recurrent, input_bias, recurrent_bias] = &lstm.weights;
        Self {
            input: Reused::new(input, Some(input_bias + recurrent_bias), mode),
            recurrent: Reused::new(recurrent, None, mode),
        }
    }

    /// The share of the gates, `[rows, 4 × hidden]`, that comes from the input and the biases.
    pub fn project(&self, input: &Tensor) -> Tensor {
        self.input.times(input)
    }

    /// The next hidden and cell state. `shares` come from this or from [`Lstm::project`]. The state
    /// may have a single row, which then serves them all.
    pub fn step(&self, shares: &Tensor, [hidden, cell]: &[Tensor; 2]) -> [Tensor; 2] {
        let of_state = self.recurrent.times(hidden);
        if shares.device().is_cuda() {
            return fused_cell(shares, &of_state, cell);
        }
        as_one_kernel(|| {
            let gates = (of_state + shares).chunk(4, 1);
            let [input, forget, candidate, output] = &gates[..] else { unreachable!() };
            let cell = forget.sigmoid() * cell + input.sigmoid() * candidate.tanh();
            [output.sigmoid() * cell.tanh(), cell]
        })
    }
}

/// libtorch's kernel for a cell, which only a GPU has. It does not broadcast.
#[allow(unsafe_code, reason = "this is the Rust half of fused.cpp")]
fn fused_cell(shares: &Tensor, of_state: &Tensor, cell: &Tensor) -> [Tensor; 2] {
    unsafe extern "C" {
        fn evalatin_fused_cell(
            of_input: *const C_tensor,
            of_state: *const C_tensor,
            cell: *const C_tensor,
            new_hidden: *mut C_tensor,
            new_cell: *mut C_tensor,
        );
    }
    let [shares, of_state, cell] = [shares, of_state, cell]
        .map(|part| part.expand([shares.size()[0], -1], false).contiguous());
    let mut new_hidden = Tensor::new();
    let mut new_cell = Tensor::new();
    // SAFETY: all five tensors outlive the call, which only assigns to the last two.
    unsafe {
        evalatin_fused_cell(
            shares.as_ptr(),
            of_state.as_ptr(),
            cell.as_ptr(),
            new_hidden.as_mut_ptr(),
            new_cell.as_mut_ptr(),
        );
    }
    [new_hidden, new_cell]
}
