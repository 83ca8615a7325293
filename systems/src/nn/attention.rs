use std::ops::Range;

use tch::{Kind, Tensor};

use super::{rows, upload};

/// For each of some queries, the encoder's states that it may attend to.
#[derive(Debug)]
pub struct Memory {
    /// `[queries, longest, width]`
    states: Tensor,
    /// `[queries, 1, longest]`
    is_padding: Tensor,
}

impl Memory {
    /// Each query gets a range, which is not empty, of the rows of `states`.
    pub fn new(states: &Tensor, spans: &[Range<usize>]) -> Self {
        let longest = spans.iter().map(Range::len).max().expect("there is a query");
        let cell = |span: &Range<usize>, row: usize| (row.min(span.end - 1), row >= span.end);
        let (cells, is_padding): (Vec<_>, Vec<_>) = spans
            .iter()
            .flat_map(|span| (span.start..span.start + longest).map(move |row| cell(span, row)))
            .unzip();
        let queries = spans.len() as i64;
        let longest = longest as i64;
        Self {
            states: rows(states, cells).view([queries, longest, -1]),
            is_padding: upload(&is_padding, states.device()).view([queries, 1, longest]),
        }
    }

    /// The mean of each query's states, weighted by the softmax of their dot products with it.
    /// Both the queries and the result are `[queries, width]`.
    pub fn attend(&self, queries: &Tensor) -> Tensor {
        let scores = queries.unsqueeze(1).bmm(&self.states.transpose(1, 2));
        let weights =
            scores.masked_fill(&self.is_padding, f64::NEG_INFINITY).softmax(2, Kind::Float);
        weights.bmm(&self.states).squeeze_dim(1)
    }
}
