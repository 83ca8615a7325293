use std::ops::Range;

use tch::{Kind, Tensor};

use super::{UploadBuffer, Uploaded};

/// For each of some queries, the rows of the encoder's states that it may attend to.
#[derive(Debug)]
pub struct Spans {
    /// `[queries × longest]`
    rows: Uploaded,
    /// `[queries, 1, longest]`: -∞ for padding, and else 0.
    padding: Uploaded,
}

impl Spans {
    /// No range is empty.
    pub fn new(uploads: &UploadBuffer, spans: &[Range<usize>]) -> Self {
        let longest = spans.iter().map(Range::len).max().expect("there is a query");
        let cells = || {
            spans
                .iter()
                .flat_map(|span| (span.start..span.start + longest).map(|row| (row, span.end)))
        };
        let padding = cells().map(|(row, end)| if row < end { 0.0 } else { f32::NEG_INFINITY });
        Self {
            rows: uploads.indices(cells().map(|(row, end)| row.min(end - 1))),
            padding: uploads.add(&Vec::from_iter(padding), &[spans.len(), 1, longest]),
        }
    }
}

/// For each of some queries, the states that it may attend to.
#[derive(Debug)]
pub struct Memory {
    /// `[queries, longest, width]`
    states: Tensor,
    padding: Tensor,
}

impl Memory {
    /// Gathers the rows of `states` that the spans name.
    pub fn new(states: &Tensor, spans: &Spans) -> Self {
        let shape = spans.padding.size();
        Self {
            states: states.index_select(0, &spans.rows).view([shape[0], shape[2], -1]),
            padding: spans.padding.shallow_clone(),
        }
    }

    /// The mean of each query's states, weighted by the softmax of their dot products with it.
    /// Both the queries and the result are `[queries, width]`.
    pub fn attend(&self, queries: &Tensor) -> Tensor {
        let scores =
            self.padding.baddbmm(&queries.unsqueeze(1), &self.states.transpose(1, 2), 1, 1);
        let weights = scores.softmax(2, Kind::Float);
        weights.bmm(&self.states).squeeze_dim(1)
    }
}
