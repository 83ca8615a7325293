use std::collections::HashMap;
use std::hash::Hash;
use std::mem;

use tch::{Device, Tensor};

/// Indices as a tensor.
pub fn indices(values: impl IntoIterator<Item = usize>, device: Device) -> Tensor {
    Tensor::from_slice(&values.into_iter().map(|value| value as i64).collect::<Vec<_>>()).to(device)
}

/// Where each of some lengths starts, if they lie one after another.
pub fn starts(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    lengths.scan(0, |next, length| Some(mem::replace(next, *next + length))).collect()
}

/// The distinct items in order of appearance, and the index among them of each item.
///
/// A batch repeats its frequent words, and each need be encoded only once.
pub fn distinct<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> (Vec<T>, Vec<usize>) {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let index = |item| {
        *known.entry(item).or_insert_with(|| {
            distinct.push(item);
            distinct.len() - 1
        })
    };
    let indices = items.map(index).collect();
    (distinct, indices)
}
