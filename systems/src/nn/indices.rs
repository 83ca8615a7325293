use std::collections::HashMap;
use std::hash::Hash;
use std::mem;

use tch::kind::Element;
use tch::{Device, Tensor};

/// Values as a tensor. The copy to a GPU is queued, and does not wait for the work before it.
pub fn upload<T: Element>(values: &[T], device: Device) -> Tensor {
    let on_host = Tensor::from_slice(values);
    let (non_blocking, always_copy) = (true, false);
    match device {
        Device::Cpu => on_host,
        _ => on_host.pin_memory(device).to_device_(device, T::KIND, non_blocking, always_copy),
    }
}

/// Indices as a tensor.
pub fn indices(values: impl IntoIterator<Item = usize>, device: Device) -> Tensor {
    upload(&values.into_iter().map(|value| value as i64).collect::<Vec<_>>(), device)
}

/// Some rows of a table.
pub fn rows(table: &Tensor, rows: impl IntoIterator<Item = usize>) -> Tensor {
    table.index_select(0, &indices(rows, table.device()))
}

/// Some rows of a large embedding table. On a CPU their gradient is sparse; on a GPU, gathering a
/// sparse one would make each step wait for the host.
pub fn embedded(table: &Tensor, rows: &Tensor) -> Tensor {
    let (padding_row, scale_by_frequency, sparse) = (-1, false, table.device() == Device::Cpu);
    Tensor::embedding(table, rows, padding_row, scale_by_frequency, sparse)
}

/// Where each of some lengths starts, if they lie one after another.
pub fn starts(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    lengths.scan(0, |next, length| Some(mem::replace(next, *next + length))).collect()
}

/// Numbers distinct items in order of appearance.
///
/// A batch repeats its frequent words and letters, and each need be computed only once.
#[derive(Debug)]
pub struct Numbering<T> {
    /// The items, by their numbers.
    pub items: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    /// The number of an item, which is the next free one if the item is new.
    pub fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with(|| {
            self.items.push(item);
            self.items.len() - 1
        })
    }
}

/// The distinct items in order of appearance, and the index among them of each item.
pub fn distinct<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let mut numbering = Numbering::default();
    let numbers = items.map(|item| numbering.number(item)).collect();
    (numbering.items, numbers)
}
