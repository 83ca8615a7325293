//! libtorch's LSTM over packed sequences, which on a GPU is one call of cuDNN.

use tch::Tensor;

use super::walk::Packing;
use super::{Lstm, States};
use crate::nn::autograd::is_recording;

const LAYERS: i64 = 1;

/// Reads sequences with one LSTM, or with a forward and a backward one.
pub(super) fn read<const PARTS: usize>(
    directions: &[&Lstm],
    tables: [&Tensor; PARTS],
    Packing { rows, batch_sizes }: &Packing<PARTS>,
) -> States {
    let part = |part: usize| tables[part].index_select(0, &rows[part]);
    let input =
        if PARTS == 1 { part(0) } else { Tensor::cat(&Vec::from_iter((0..PARTS).map(part)), 1) };
    let shape = [directions.len() as i64, batch_sizes[0], directions[0].hidden];
    let start = Tensor::zeros(shape, (input.kind(), input.device()));
    let has_biases = true;
    let dropout = 0.0;
    let (states, _, cells) = Tensor::lstm_data(
        &input,
        // libtorch reads these on the host.
        &Tensor::from_slice(batch_sizes),
        &[&start, &start],
        &weights(directions),
        has_biases,
        LAYERS,
        dropout,
        // Only with this does cuDNN keep what a backward pass needs.
        is_recording(),
        directions.len() == 2,
    );
    States { states, cells: Some(cells.select(0, 0)) }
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
