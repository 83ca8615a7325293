//! An LSTM's passes over a [`Forest`] on the CPU.
//!
//! oneDNN's fused LSTM would multiply by both weight matrices for each cell of a padded grid. Here
//! an input is multiplied once however often it is read, and a state once however many nodes follow it.

#![allow(unsafe_code, reason = "the cells work on the tensors' own memory")]

use std::ops::Range;

use tch::{Device, Kind, Tensor};

use super::cell;
use super::forest::{Forest, Level, Node};
use crate::nn::autograd::with_backward;
use crate::nn::product::Factor;
use crate::nn::values::{values, values_mut};

const FP32: (Kind, Device) = (Kind::Float, Device::Cpu);

/// What the forward pass leaves for the backward one.
struct Pass<const PARTS: usize> {
    forest: Forest<PARTS>,
    /// The hidden size.
    width: usize,
    /// `[4 × hidden, hidden]`
    recurrent: Tensor,
    /// The numbers that products use.
    kind: Kind,
    /// `[nodes, 4 × hidden]`, activated.
    gates: Tensor,
    /// `[2 × nodes, hidden]`
    states: Tensor,
}

/// The hidden states of all nodes, and after them their cells: `[2 × nodes, hidden]`.
///
/// Each of `shares` is `[rows, 4 × hidden]`. A node's gates are the sum of its row of each, and of
/// its parent's hidden state times `recurrent`, which is multiplied in numbers of `kind`.
pub(super) fn unroll<const PARTS: usize>(
    forest: Forest<PARTS>,
    shares: &[Tensor; PARTS],
    recurrent: &Tensor,
    kind: Kind,
) -> Tensor {
    let nodes = forest.nodes.len() as i64;
    let width = recurrent.size()[1];
    let mut pass = Pass {
        forest,
        width: width as usize,
        recurrent: recurrent.detach(),
        kind,
        gates: Tensor::empty([nodes, 4 * width], FP32),
        states: Tensor::empty([2 * nodes, width], FP32),
    };
    pass.forward(shares);
    let states = pass.states.shallow_clone();
    let shapes = shares.each_ref().map(Tensor::size);
    let inputs: Vec<_> = shares.iter().chain([recurrent]).collect();
    with_backward(&states, &inputs, move |d_states| pass.backward(d_states, &shapes))
}

impl<const PARTS: usize> Pass<PARTS> {
    fn forward(&mut self, shares: &[Tensor; PARTS]) {
        let width = self.width;
        let zeros = vec![0.0; self.width];
        let recurrent = Factor::new(&self.recurrent.tr(), self.kind);
        for Level { nodes, parents } in &self.forest.levels {
            let carried = recurrent.left_matmul(&span(&self.states, parents));
            // SAFETY: the two that are written belong to this pass, and libtorch is not called
            // again before the next level.
            let (shares, carried, gates, states) = unsafe {
                let shares = shares.each_ref().map(|share| values(share));
                (
                    shares,
                    values(&carried),
                    values_mut(&mut self.gates),
                    values_mut(&mut self.states),
                )
            };
            let (hidden, cells) = states.split_at_mut(states.len() / 2);
            for index in nodes.clone() {
                let Node { rows, parent } = self.forest.nodes[index];
                let gates = row_mut(gates, index, 4 * width);
                gates.copy_from_slice(row(shares[0], rows[0], 4 * width));
                (1..PARTS)
                    .for_each(|part| cell::add(gates, row(shares[part], rows[part], 4 * width)));
                let (earlier, later) = cells.split_at_mut(index * width);
                let mut old_cell = &zeros[..];
                if !parents.is_empty() {
                    cell::add(gates, row(carried, parent, 4 * width));
                    old_cell = row(earlier, parents.start + parent, width);
                }
                cell::forward(gates, old_cell, row_mut(hidden, index, width), later);
            }
        }
    }

    /// The gradients of the shares, which have these shapes, and last that of the recurrent weights.
    fn backward(&self, d_states: &Tensor, shapes: &[Vec<i64>; PARTS]) -> Vec<Tensor> {
        let Forest { nodes: all_nodes, levels } = &self.forest;
        let width = self.width;
        let mut d_states = d_states.contiguous().copy();
        let mut d_shares = shapes.each_ref().map(|shape| Tensor::zeros(&shape[..], FP32));
        let counts: Vec<_> = levels.iter().map(|level| level.parents.len() as i64).collect();
        let all_d_carried = Tensor::zeros([counts.iter().sum(), 4 * width as i64], FP32);
        let zeros = vec![0.0; width];
        let mut unused = vec![0.0; width];
        let mut d_gates = vec![0.0; 4 * width];

        let recurrent = Factor::new(&self.recurrent, self.kind);
        let by_level = levels.iter().zip(all_d_carried.split_with_sizes(counts, 0));
        for (Level { nodes, parents }, mut d_carried) in by_level.rev() {
            // SAFETY: those that are written were made above, and libtorch is not called again
            // before the nodes are done.
            let (gates, states, d_values, mut d_shares, d_by_parent) = unsafe {
                let d_shares = d_shares.each_mut().map(|d_share| values_mut(d_share));
                let d_values = values_mut(&mut d_states);
                let d_by_parent = values_mut(&mut d_carried);
                (values(&self.gates), values(&self.states), d_values, d_shares, d_by_parent)
            };
            let cells = &states[states.len() / 2..];
            let (d_hidden, d_cells) = d_values.split_at_mut(states.len() / 2);
            for index in nodes.clone() {
                let Node { rows, parent } = all_nodes[index];
                let (d_earlier, d_later) = d_cells.split_at_mut(index * width);
                let (old_cell, d_old_cell) = if parents.is_empty() {
                    (&zeros[..], &mut unused[..])
                } else {
                    let above = parents.start + parent;
                    (row(cells, above, width), row_mut(d_earlier, above, width))
                };
                let gates = row(gates, index, 4 * width);
                let cell = row(cells, index, width);
                let d_state = [row(d_hidden, index, width), d_later];
                cell::backward(gates, [old_cell, cell], d_state, &mut d_gates, d_old_cell);
                for (d_share, index) in d_shares.iter_mut().zip(rows) {
                    cell::add(row_mut(d_share, index, 4 * width), &d_gates);
                }
                if !parents.is_empty() {
                    cell::add(row_mut(d_by_parent, parent, 4 * width), &d_gates);
                }
            }
            let mut d_parents = span(&d_states, parents);
            d_parents += recurrent.left_matmul(&d_carried);
        }

        let parents: Vec<_> =
            levels.iter().map(|level| span(&self.states, &level.parents)).collect();
        let d_recurrent =
            Factor::new(&Tensor::cat(&parents, 0), self.kind).left_matmul(&all_d_carried.tr());
        d_shares.into_iter().chain([d_recurrent]).collect()
    }
}

fn span(matrix: &Tensor, rows: &Range<usize>) -> Tensor {
    matrix.narrow(0, rows.start as i64, rows.len() as i64)
}

fn row(matrix: &[f32], index: usize, width: usize) -> &[f32] {
    &matrix[index * width..][..width]
}

fn row_mut(matrix: &mut [f32], index: usize, width: usize) -> &mut [f32] {
    &mut matrix[index * width..][..width]
}
