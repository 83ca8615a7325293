//! libtorch's LSTM over packed sequences, which on a GPU is one call of cuDNN.

use tch::Tensor;

use super::forest::{Forest, Prefixes};
use super::{Lstm, States};
use crate::nn::autograd::is_recording;
use crate::nn::rows;

const LAYERS: i64 = 1;

/// Reads sequences with one LSTM, or with a forward and a backward one.
pub(super) fn read<const PARTS: usize>(
    directions: &[&Lstm],
    tables: [&Tensor; PARTS],
    sequences: &[Vec<[usize; PARTS]>],
) -> States {
    let (Forest { nodes, levels }, paths) = Forest::new(sequences, Prefixes::Separate);
    let part = |part: usize| rows(tables[part], nodes.iter().map(|node| node.rows[part]));
    let input =
        if PARTS == 1 { part(0) } else { Tensor::cat(&Vec::from_iter((0..PARTS).map(part)), 1) };
    let batch_sizes = Vec::from_iter(levels.iter().map(|level| level.nodes.len() as i64));
    let shape = [directions.len() as i64, sequences.len() as i64, directions[0].hidden];
    let start = Tensor::zeros(shape, (input.kind(), input.device()));
    let has_biases = true;
    let dropout = 0.0;
    let (states, _, cells) = Tensor::lstm_data(
        &input,
        // libtorch reads these on the host.
        &Tensor::from_slice(&batch_sizes),
        &[&start, &start],
        &weights(directions),
        has_biases,
        LAYERS,
        dropout,
        // Only with this does cuDNN keep what a backward pass needs.
        is_recording(),
        directions.len() == 2,
    );
    // The first level has a node for each sequence, in the order of the last cells.
    let last_cells = paths.iter().map(|path| path[0]).collect();
    States { states, cells: Some(cells.select(0, 0)), paths, last_cells }
}

/// On a GPU, moves the weights that [`read`] will get into one storage, in cuDNN's order. Otherwise
/// cuDNN copies them at every call, and warns.
pub(super) fn flatten(directions: &[&Lstm]) {
    /// `CUDNN_LSTM`
    const MODE: i64 = 2;
    let Lstm { weights: own, hidden, .. } = directions[0];
    if own[0].device().is_cuda() && tch::Cuda::cudnn_is_available() {
        let _no_grad = tch::no_grad_guard();
        let input = own[0].size()[1];
        let projection = 0;
        let batch_first = false;
        // The weights become views of the result, and so keep it alive.
        let _ = Tensor::internal_cudnn_rnn_flatten_weight(
            &weights(directions),
            own.len() as i64,
            input,
            MODE,
            *hidden,
            projection,
            LAYERS,
            batch_first,
            directions.len() == 2,
        );
    }
}

fn weights<'a>(directions: &[&'a Lstm]) -> Vec<&'a Tensor> {
    directions.iter().flat_map(|lstm| &lstm.weights).collect()
}
