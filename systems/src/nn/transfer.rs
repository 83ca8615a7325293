//! Copies between the host and a device.

use tch::kind::Element;
use tch::{Device, Tensor};

use super::counter;

/// Values as a tensor. The copy to a GPU is queued, and does not wait for the work before it.
pub fn upload<T: Element>(values: &[T], device: Device) -> Tensor {
    let on_host = counter::upload(|| Tensor::from_slice(values));
    let non_blocking = true;
    let always_copy = false;
    match device {
        Device::Cpu => on_host,
        // `pin_memory` warns at each call that its device, which tch must pass, is deprecated.
        _ => on_host.internal_pin_memory(device).to_device_(
            device,
            T::KIND,
            non_blocking,
            always_copy,
        ),
    }
}

/// All values of a tensor, row after row.
pub fn on_host<T: Element + Copy>(values: &Tensor) -> Vec<T> {
    counter::wait(|| Vec::try_from(values.view(-1))).expect("a flat tensor converts to any kind")
}
