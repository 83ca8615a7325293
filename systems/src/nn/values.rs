//! A CPU tensor's values as a slice, for loops that libtorch would run as many passes over memory.

#![allow(unsafe_code, reason = "tensors share their memory, which the borrow checker cannot see")]

use std::slice;

use tch::{Device, Kind, Tensor};

/// # Safety
///
/// While the slice lives, nothing may write to the tensor or to one that shares its memory.
pub(crate) unsafe fn values(tensor: &Tensor) -> &[f32] {
    // SAFETY: `start` checks the layout, and the caller rules out writes.
    unsafe { slice::from_raw_parts(start(tensor), tensor.numel()) }
}

/// # Safety
///
/// While the slice lives, nothing may use a tensor that shares this one's memory.
pub(crate) unsafe fn values_mut(tensor: &mut Tensor) -> &mut [f32] {
    // SAFETY: `start` checks the layout, and the caller rules out other uses.
    unsafe { slice::from_raw_parts_mut(start(tensor), tensor.numel()) }
}

fn start(tensor: &Tensor) -> *mut f32 {
    assert!(tensor.device() == Device::Cpu && tensor.kind() == Kind::Float);
    assert!(tensor.is_contiguous());
    // The pointer of an empty tensor is null, which that of a slice may not be.
    if tensor.numel() == 0 { std::ptr::dangling_mut() } else { tensor.data_ptr().cast() }
}
