use std::ops::Range;

use evalatin::runtime::Backend;
use tch::Tensor;

use super::{Lstm, packed};
use crate::nn::{Mode, Parameters};

/// One bidirectional layer.
#[derive(Debug)]
pub struct BothWays(pub(in crate::nn) [Lstm; 2]);

impl BothWays {
    /// Adds the weights under `name`. `hidden` is the size of each direction.
    pub fn new(parameters: &mut Parameters, name: &str, input: i64, hidden: i64) -> Self {
        let ways = ["forward", "backward"]
            .map(|way| Lstm::new(parameters, &format!("{name}.{way}"), input, hidden));
        packed::flatten(&ways.each_ref());
        Self(ways)
    }

    /// Reads sequences of a table's rows, and gives the states `[positions, 2 × hidden]` at the
    /// positions that `wanted` chooses from a sequence's index.
    pub fn read(
        &self,
        table: &Tensor,
        sequences: &[Vec<[usize; 1]>],
        wanted: impl Fn(usize) -> Range<usize>,
        mode: Mode,
    ) -> Tensor {
        let [forward, backward] = &self.0;
        if forward.backend != Backend::Cpu {
            let states = packed::read(&[forward, backward], [table], sequences);
            return states.hidden(|sequence, _| wanted(sequence));
        }
        // Neither direction need read past the last position that is wanted of it.
        let mut onward = Vec::new();
        let mut reversed = Vec::new();
        for (sequence, items) in sequences.iter().enumerate() {
            let Range { start, end } = wanted(sequence);
            onward.push(items[..end].to_vec());
            reversed.push(items[start..].iter().rev().copied().collect());
        }
        let ways = [
            forward.read([table], &onward, mode).hidden(|sequence, _| wanted(sequence)),
            backward
                .read([table], &reversed, mode)
                .hidden(|sequence, length| (0..length).rev().take(wanted(sequence).len())),
        ];
        Tensor::cat(&ways, 1)
    }
}
