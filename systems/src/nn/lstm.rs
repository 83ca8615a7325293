//! LSTMs that own their weights. tch's take no lengths, fix their training flag when built, and
//! start from other values than PyTorch's.

use tch::Tensor;

use super::sequences::Padding;
use super::{Mode, Parameters, Sequences};

/// One layer in one direction.
#[derive(Debug)]
pub struct Lstm {
    /// In libtorch's order: input weights, recurrent weights, and a bias for each.
    weights: [Tensor; 4],
    input: i64,
    hidden: i64,
}

impl Lstm {
    /// Adds the layer's weights under `name`.
    pub fn new(parameters: &mut Parameters, name: &str, input: i64, hidden: i64) -> Self {
        let gates = 4 * hidden;
        let shapes: [(_, &[i64]); 4] = [
            ("weight_ih", &[gates, input]),
            ("weight_hh", &[gates, hidden]),
            ("bias_ih", &[gates]),
            ("bias_hh", &[gates]),
        ];
        let weights = shapes
            .map(|(part, shape)| parameters.uniform(&format!("{name}.{part}"), shape, hidden));
        Self { weights, input, hidden }
    }

    /// From `[items, input]` to `[items, hidden]`, reading each sequence from its start.
    pub fn forward(&self, items: &Tensor, sequences: &Sequences) -> Tensor {
        self.run(items, sequences, &sequences.forward)
    }

    /// Padded input goes to oneDNN's fused kernel on a CPU, which packed input does not.
    fn run(&self, items: &Tensor, sequences: &Sequences, padding: &Padding) -> Tensor {
        // libtorch does not check an LSTM's shapes on the CPU, and a wrong one corrupts the heap.
        assert_eq!(items.size(), [sequences.items, self.input]);
        let cells = items.index_select(0, &padding.item_of_cell);
        let sizes: Vec<_> = sequences.grids.iter().map(|[time, count]| time * count).collect();
        let zero =
            Tensor::zeros([1, sequences.grids[0][1], self.hidden], (items.kind(), items.device()));
        let (mut state, mut outputs) = ([zero.shallow_clone(), zero], Vec::new());
        for (cells, &[time, count]) in cells.split_with_sizes(sizes, 0).iter().zip(&sequences.grids)
        {
            let (has_biases, layers, dropout, bidirectional, batch_first) =
                (true, 1, 0.0, false, false);
            let keeps_activations = cells.requires_grad();
            let (output, hidden, cell) = cells.view([time, count, self.input]).lstm(
                &state.map(|part| part.narrow(1, 0, count)).each_ref(),
                &self.weights.each_ref(),
                has_biases,
                layers,
                dropout,
                keeps_activations,
                bidirectional,
                batch_first,
            );
            state = [hidden, cell];
            outputs.push(output.reshape([-1, self.hidden]));
        }
        Tensor::cat(&outputs, 0).index_select(0, &padding.cell_of_item)
    }

    /// The share of the gates, `[rows, 4 × hidden]`, that comes from a part of the input which starts
    /// at column `offset`. A search projects each part once, and adds the shares at each step.
    pub fn project(&self, part: &Tensor, offset: i64) -> Tensor {
        part.linear(&self.weights[0].narrow(1, offset, part.size()[1]), None::<Tensor>)
    }

    /// The hidden and the cell state before the first step: `[rows, hidden]` each.
    pub fn start(&self, rows: i64) -> [Tensor; 2] {
        [(); 2].map(|()| {
            Tensor::zeros([rows, self.hidden], (self.weights[0].kind(), self.weights[0].device()))
        })
    }

    /// One step, given the sum of the shares from [`project`](Self::project).
    pub fn step(&self, projected: &Tensor, [hidden, cell]: &[Tensor; 2]) -> [Tensor; 2] {
        let [_, recurrent, input_bias, recurrent_bias] = &self.weights;
        let gates = hidden.linear(recurrent, Some(input_bias + recurrent_bias)) + projected;
        let [input, forget, candidate, output] =
            [0, 1, 2, 3].map(|gate| gates.narrow(1, gate * self.hidden, self.hidden));
        let cell = forget.sigmoid() * cell + input.sigmoid() * candidate.tanh();
        [output.sigmoid() * cell.tanh(), cell]
    }
}

/// A stack of bidirectional layers, with dropout between them.
#[derive(Debug)]
pub struct BiLstm {
    layers: Vec<[Lstm; 2]>,
    dropout: f64,
}

impl BiLstm {
    /// Adds the weights under `name`. `hidden` is the size of each direction.
    pub fn new(
        parameters: &mut Parameters,
        name: &str,
        [input, hidden]: [i64; 2],
        layers: usize,
        dropout: f64,
    ) -> Self {
        let layer = |index| {
            let input = if index == 0 { input } else { 2 * hidden };
            ["forward", "backward"]
                .map(|way| Lstm::new(parameters, &format!("{name}.{index}.{way}"), input, hidden))
        };
        Self { layers: (0..layers).map(layer).collect(), dropout }
    }

    /// From `[items, input]` to `[items, 2 × hidden]`.
    pub fn forward(&self, items: &Tensor, sequences: &Sequences, mode: Mode) -> Tensor {
        let mut items = items.shallow_clone();
        for (index, [forward, backward]) in self.layers.iter().enumerate() {
            let input = items.dropout(self.dropout, index > 0 && mode == Mode::Train);
            let ways = [
                forward.forward(&input, sequences),
                backward.run(&input, sequences, &sequences.backward),
            ];
            items = Tensor::cat(&ways, 1);
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use tch::{Device, Kind};

    use super::*;

    #[test]
    fn a_batch_equals_libtorchs_bilstm_on_each_sequence_alone() {
        let mut parameters = Parameters::new(Device::Cpu);
        let ours = BiLstm::new(&mut parameters, "lstm", [3, 4], 2, 0.5);
        let weights: Vec<_> = ours.layers.iter().flatten().flat_map(|lstm| &lstm.weights).collect();
        let items = Tensor::randn([63, 3], (Kind::Float, Device::Cpu));
        let batched =
            ours.forward(&items, &Sequences::new(&[20, 2, 40, 1], Device::Cpu), Mode::Evaluate);

        let zero = Tensor::zeros([4, 1, 4], (Kind::Float, Device::Cpu));
        let alone = items.split_with_sizes([20, 2, 40, 1], 0).into_iter().map(|sequence| {
            sequence
                .unsqueeze(1)
                .lstm(&[&zero, &zero], &weights, true, 2, 0.0, false, true, false)
                .0
                .squeeze_dim(1)
        });
        assert!(batched.allclose(&Tensor::cat(&alone.collect::<Vec<_>>(), 0), 1e-5, 1e-6, false));
    }
}
