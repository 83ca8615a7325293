//! Operations with a backward pass of our own, which tch has no way to declare.

#![allow(unsafe_code, reason = "this is the Rust half of autograd.cpp")]

use std::ffi::c_void;

use tch::Tensor;
use torch_sys::C_tensor;

type Backward = dyn Fn(&Tensor) -> Vec<Tensor> + Send;

struct Closure {
    backward: Box<Backward>,
    inputs: usize,
    /// Keeps the last results alive until C++ has taken its own handles.
    results: Vec<Tensor>,
}

unsafe extern "C" {
    safe fn evalatin_is_recording() -> bool;
    fn evalatin_set_backward(
        output: *const C_tensor,
        inputs: *const *const C_tensor,
        count: usize,
        closure: *mut c_void,
        call: unsafe extern "C" fn(*mut c_void, *mut C_tensor, *mut *const C_tensor),
        drop: unsafe extern "C" fn(*mut c_void),
    );
}

/// Whether a backward pass may follow, which is so unless a `no_grad` guard is alive.
pub(super) fn is_recording() -> bool {
    evalatin_is_recording()
}

/// Makes `output` a function of `inputs` in autograd's eyes. `backward` turns the output's gradient
/// into those of the inputs, in their order. A panic in it aborts the process.
pub(super) fn with_backward(
    output: &Tensor,
    inputs: &[&Tensor],
    backward: impl Fn(&Tensor) -> Vec<Tensor> + Send + 'static,
) -> Tensor {
    assert!(output.is_floating_point());
    // A new handle, so that `backward` may hold the old one without keeping itself alive.
    let output = output.detach();
    let inputs: Vec<_> = inputs.iter().map(|input| input.as_ptr()).collect();
    let closure = Closure { backward: Box::new(backward), inputs: inputs.len(), results: vec![] };
    let closure = Box::into_raw(Box::new(closure)).cast();
    // SAFETY: the tensors outlive the call, and C++ takes over the closure and drops it once.
    unsafe {
        evalatin_set_backward(output.as_ptr(), inputs.as_ptr(), inputs.len(), closure, call, drop);
    }
    output
}

unsafe extern "C" fn call(
    closure: *mut c_void,
    gradient: *mut C_tensor,
    results: *mut *const C_tensor,
) {
    // SAFETY: the closure is the one that `with_backward` boxed. A graph is differentiated by one
    // thread, which holds the gradient during this call.
    let (closure, gradient) =
        unsafe { (&mut *closure.cast::<Closure>(), Tensor::clone_from_ptr(gradient)) };
    closure.results = (closure.backward)(&gradient);
    assert_eq!(closure.results.len(), closure.inputs, "each input needs a gradient");
    for (index, result) in closure.results.iter().enumerate() {
        // SAFETY: `results` has room for a pointer for each input.
        unsafe { results.add(index).write(result.as_ptr()) };
    }
}

unsafe extern "C" fn drop(closure: *mut c_void) {
    // SAFETY: the closure is the one that `with_backward` boxed, and is not used again.
    let _ = unsafe { Box::from_raw(closure.cast::<Closure>()) };
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn autograd_calls_the_closure_and_drops_it_with_the_graph() {
        let input = Tensor::from(2.0_f32).set_requires_grad(true);
        let witness = Arc::new(7.0);
        let factor = Arc::clone(&witness);
        let output =
            with_backward(&Tensor::from(1.0_f32), &[&input], move |above| vec![above * *factor]);
        let gradient = Tensor::run_backward(&[output * 3.0], &[&input], false, false);
        assert_eq!((gradient[0].double_value(&[]), Arc::strong_count(&witness)), (21.0, 1));
    }
}
