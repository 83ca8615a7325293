use std::ops::Range;

use evalatin::architecture::network::spans;
use evalatin::runtime::Backend;
use tch::Tensor;

use super::walk::{Order, Walk};
use super::{Lstm, packed};
use crate::nn::{Mode, Parameters, UploadBuffer, Uploaded};

/// One bidirectional layer.
#[derive(Debug)]
pub struct BothWays(pub(in crate::nn) [Lstm; 2]);

impl BothWays {
    /// Adds the weights under `name`. `hidden` is the size of each direction.
    pub fn new(parameters: &mut Parameters, name: &str, input: i64, hidden: i64) -> Self {
        let ways = ["forward", "backward"]
            .map(|way| Lstm::unflattened(parameters, &format!("{name}.{way}"), input, hidden));
        packed::flatten(&ways.each_ref());
        Self(ways)
    }

    /// Reads sequences of a table's rows, and gives the wanted states: `[positions, 2 × hidden]`.
    pub fn read(&self, table: &Tensor, BothWalks(walks): &BothWalks, mode: Mode) -> Tensor {
        if let [(Walk { order: Order::Packed(packing), .. }, wanted)] = &walks[..] {
            return packed::read(&self.0.each_ref(), [table], packing).hidden(wanted);
        }
        let ways = self.0.iter().zip(walks);
        let ways = ways.map(|(lstm, (walk, wanted))| lstm.read([table], walk, mode).hidden(wanted));
        Tensor::cat(&Vec::from_iter(ways), 1)
    }
}

/// The walks of a [`BothWays`], each with the rows of its wanted states. libtorch takes both
/// directions in one, and our own kernels have one for each.
#[derive(Debug)]
pub struct BothWalks(Vec<(Walk<1>, Uploaded)>);

impl BothWalks {
    /// `wanted` gives the positions whose states are wanted of the sequence at an index.
    pub fn new(
        uploads: &UploadBuffer,
        sequences: &[Vec<[usize; 1]>],
        wanted: impl Fn(usize) -> Range<usize>,
    ) -> Self {
        let in_order = |walk: Walk<1>| {
            let rows = walk.hidden(uploads, |sequence, _| wanted(sequence));
            (walk, rows)
        };
        if uploads.backend != Backend::Cpu {
            return Self(vec![in_order(Walk::new(uploads, sequences))]);
        }
        // Neither direction need read past the last position that is wanted of it.
        let mut onward = Vec::new();
        let mut reversed = Vec::new();
        for (sequence, items) in sequences.iter().enumerate() {
            let Range { start, end } = wanted(sequence);
            onward.push(items[..end].to_vec());
            reversed.push(items[start..].iter().rev().copied().collect());
        }
        let back = Walk::new(uploads, &reversed);
        let rows =
            back.hidden(uploads, |sequence, length| (0..length).rev().take(wanted(sequence).len()));
        Self(vec![in_order(Walk::new(uploads, &onward)), (back, rows)])
    }

    /// Those over all items of sequences that lie one after another.
    pub fn over(uploads: &UploadBuffer, lengths: &[usize]) -> Self {
        let spans = spans(lengths.iter().copied()).into_iter();
        let sequences = Vec::from_iter(spans.map(|span| Vec::from_iter(span.map(|row| [row]))));
        Self::new(uploads, &sequences, |sequence| 0..lengths[sequence])
    }
}
