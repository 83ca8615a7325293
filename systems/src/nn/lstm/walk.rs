//! The way that an LSTM will take through a batch, which is worked out before any arithmetic.

use evalatin::runtime::Backend;

use super::forest::{Forest, Prefixes};
use crate::nn::{UploadBuffer, Uploaded};

/// Some sequences, none of them empty. An item names a row of each of `PARTS` tables.
#[derive(Debug)]
pub struct Walk<const PARTS: usize> {
    pub(super) order: Order<PARTS>,
    /// For each sequence, the row of its state after each item.
    paths: Vec<Vec<usize>>,
}

#[derive(Debug)]
pub(super) enum Order<const PARTS: usize> {
    /// For our own kernels, whose cost grows with the sequences' distinct prefixes.
    Forest(Forest<PARTS>),
    /// For libtorch's.
    Packed(Packing<PARTS>),
}

/// The first items of all sequences, then the second ones, and so on.
#[derive(Debug)]
pub(super) struct Packing<const PARTS: usize> {
    pub(super) rows: [Uploaded; PARTS],
    /// How many sequences reach each position.
    pub(super) batch_sizes: Vec<i64>,
}

impl<const PARTS: usize> Walk<PARTS> {
    /// For the kernels of the buffer's backend.
    pub fn new(uploads: &UploadBuffer, sequences: &[Vec<[usize; PARTS]>]) -> Self {
        if uploads.backend == Backend::Cpu {
            let (forest, paths) = Forest::new(sequences, Prefixes::Shared);
            return Self { order: Order::Forest(forest), paths };
        }
        let (Forest { nodes, levels }, paths) = Forest::new(sequences, Prefixes::Separate);
        let packing = Packing {
            rows: std::array::from_fn(|part| {
                uploads.indices(nodes.iter().map(|node| node.rows[part]))
            }),
            batch_sizes: levels.iter().map(|level| level.nodes.len() as i64).collect(),
        };
        Self { order: Order::Packed(packing), paths }
    }

    /// The rows of some hidden states, one sequence after another. `positions` chooses them from a
    /// sequence's index and its length.
    pub fn hidden<P: Iterator<Item = usize>>(
        &self,
        uploads: &UploadBuffer,
        positions: impl Fn(usize, usize) -> P,
    ) -> Uploaded {
        let paths = self.paths.iter().enumerate();
        uploads.indices(
            paths.flat_map(|(index, path)| positions(index, path.len()).map(|at| path[at])),
        )
    }

    /// The rows of all hidden states.
    pub fn all_hidden(&self, uploads: &UploadBuffer) -> Uploaded {
        self.hidden(uploads, |_, length| 0..length)
    }

    /// The row of the hidden state after each sequence.
    pub fn last_hidden(&self, uploads: &UploadBuffer) -> Uploaded {
        self.hidden(uploads, |_, length| length - 1..length)
    }

    /// The row of the cell state after each sequence.
    pub fn last_cells(&self, uploads: &UploadBuffer) -> Uploaded {
        uploads.indices(self.paths.iter().map(|path| match &self.order {
            Order::Forest(forest) => forest.nodes.len() + path[path.len() - 1],
            // The first level has a node for each sequence, in the order of the last cells.
            Order::Packed(_) => path[0],
        }))
    }
}
