//! Makes a GPU compute what a run's record says that it did.
//!
//! By default cuDNN's LSTM multiplies in TF32, which has 10 bits of mantissa where fp32 has 23. And
//! the backward passes of `index_select` and `gather` add in an order that changes between runs.

#![allow(unsafe_code, reason = "this is the Rust half of arithmetic.cpp")]

unsafe extern "C" {
    safe fn evalatin_make_arithmetic_exact();
    safe fn evalatin_is_arithmetic_exact() -> bool;
}

/// Has libtorch, in this whole process, use true fp32 and deterministic kernels where it has them.
pub(super) fn make_exact() {
    if !evalatin_is_arithmetic_exact() {
        evalatin_make_arithmetic_exact();
    }
}

#[cfg(test)]
mod tests {
    use evalatin::runtime::Backend;

    use super::*;
    use crate::nn::Parameters;

    #[test]
    fn a_network_on_the_gpus_code_turns_tf32_off_and_deterministic_kernels_on() {
        Parameters::new(Backend::Emulated);
        assert!(evalatin_is_arithmetic_exact());
    }
}
