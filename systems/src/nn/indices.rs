//! A batch's plain arrays as tensors, and back.

use std::borrow::Borrow;

use evalatin::architecture::network::Rows;
use evalatin::runtime::Backend;
use tch::kind::Element;
use tch::{Device, Tensor};

use super::counter;

/// For a loss's `ignore_index`: no target has this number.
pub const NO_IGNORED_TARGET: i64 = -100;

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

/// A matrix as a tensor.
pub fn matrix<T: Element>(rows: &Rows<T>, device: Device) -> Tensor {
    upload(&rows.values, device).view([-1, rows.width as i64])
}

/// Indices as a tensor.
pub fn indices(values: impl IntoIterator<Item: Borrow<usize>>, device: Device) -> Tensor {
    upload(&Vec::from_iter(values.into_iter().map(|value| *value.borrow() as i64)), device)
}

/// All values of a tensor, row after row.
pub fn on_host<T: Element + Copy>(values: &Tensor) -> Vec<T> {
    counter::wait(|| Vec::try_from(values.view(-1))).expect("a flat tensor converts to any kind")
}

/// Some rows of a table.
pub fn rows(table: &Tensor, rows: impl IntoIterator<Item: Borrow<usize>>) -> Tensor {
    table.index_select(0, &indices(rows, table.device()))
}

/// Some rows of a large embedding table. On a CPU their gradient is sparse; on a GPU, gathering a
/// sparse one would make each step wait for the host.
pub fn embedded(table: &Tensor, rows: &[usize], backend: Backend) -> Tensor {
    let padding_row = -1;
    let scale_by_frequency = false;
    let sparse = backend == Backend::Cpu;
    Tensor::embedding(
        table,
        &indices(rows, table.device()),
        padding_row,
        scale_by_frequency,
        sparse,
    )
}
