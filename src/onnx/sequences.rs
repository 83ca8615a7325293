//! Sequences that lie one after another, and the padded grid that ONNX's LSTM wants of them.

use super::graph::Graph;
use super::proto::element::INT64;
use super::session::Feed;

/// The names of a graph's three inputs for some sequences.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequences {
    /// `[time, sequences]`: the index of the item in each cell, or of any item in padding.
    pub(crate) grid: &'static str,
    /// `[sequences]`
    pub(crate) lengths: &'static str,
    /// `[items]`: each item's cell, counted row by row.
    pub(crate) cells: &'static str,
}

pub(crate) const SENTENCES: Sequences =
    Sequences { grid: "word_grid", lengths: "sentence_lengths", cells: "word_cells" };

impl Sequences {
    pub(crate) fn declare(self, graph: &mut Graph, [time, sequences, items]: [&str; 3]) {
        graph.input(self.grid, INT64, &[time, sequences]);
        graph.input(self.lengths, INT64, &[sequences]);
        graph.input(self.cells, INT64, &[items]);
    }

    /// From `[items, width]` to `[time, sequences, width]`.
    pub(crate) fn pad(self, graph: &mut Graph, items: &str) -> String {
        graph.op("Gather", &[items, self.grid])
    }

    /// The reverse of [`pad`](Self::pad).
    pub(crate) fn unpad(self, graph: &mut Graph, grid: &str) -> String {
        let rows = graph.along(2, "Flatten", &[grid]);
        graph.op("Gather", &[&rows, self.cells])
    }

    /// No length is zero.
    pub(crate) fn feed(self, feed: &mut Feed, lengths: &[usize]) {
        let count = lengths.len();
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let mut grid = vec![0; longest * count];
        let mut cells = Vec::new();
        for (sequence, &length) in lengths.iter().enumerate() {
            for cell in (0..length).map(|time| time * count + sequence) {
                grid[cell] = cells.len() as i64;
                cells.push(cell as i64);
            }
        }
        feed.matrix(self.grid, grid, count);
        feed.vector(self.lengths, lengths.iter().map(|&length| length as i64).collect());
        feed.vector(self.cells, cells);
    }
}
