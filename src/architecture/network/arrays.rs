//! The parts that batches are made of.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

/// A matrix, row after row.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows<T> {
    /// The length of a row.
    pub width: usize,
    /// The rows.
    pub values: Vec<T>,
}

impl<T> Rows<T> {
    /// A matrix without rows.
    pub fn new(width: usize) -> Self {
        Self { width, values: Vec::new() }
    }

    /// How many rows there are.
    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    /// The row at an index.
    pub fn row(&self, index: usize) -> &[T] {
        &self.values[index * self.width..][..self.width]
    }
}

/// Where each of some lengths lies, if they lie one after another.
pub fn spans(lengths: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let mut end = 0;
    let span = |length| {
        end += length;
        end - length..end
    };
    lengths.into_iter().map(span).collect()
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
