use std::collections::HashMap;
use std::hash::Hash;
use std::mem;

use tch::{Device, Tensor};

/// Indices as a tensor.
pub fn indices(values: impl IntoIterator<Item = usize>, device: Device) -> Tensor {
    Tensor::from_slice(&values.into_iter().map(|value| value as i64).collect::<Vec<_>>()).to(device)
}

/// Some rows of a table.
pub fn rows(table: &Tensor, rows: impl IntoIterator<Item = usize>) -> Tensor {
    table.index_select(0, &indices(rows, table.device()))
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
