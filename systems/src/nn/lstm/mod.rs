//! An LSTM that owns its weights. tch's takes no lengths, fixes its training flag when built, and
//! starts from other values than PyTorch's.

mod both_ways;
mod cell;
mod forest;
mod packed;
mod stepper;
mod unroll;

use std::array;

use evalatin::runtime::Backend;
use tch::Tensor;

pub use self::both_ways::BothWays;
use self::forest::{Forest, Prefixes};
pub use self::stepper::Stepper;
use self::unroll::unroll;
use super::{Mode, Parameters, rows};

/// One layer in one direction.
#[derive(Debug)]
pub struct Lstm {
    /// In libtorch's order: input weights, recurrent weights, and a bias for each.
    pub(super) weights: [Tensor; 4],
    hidden: i64,
    backend: Backend,
}

/// An LSTM's states along some sequences.
#[derive(Debug)]
pub struct States {
    /// `[any, hidden]`, or twice as wide for both directions.
    states: Tensor,
    /// The cell states, if they are not among those.
    cells: Option<Tensor>,
    /// For each sequence, the row of its hidden state after each item.
    paths: Vec<Vec<usize>>,
    /// For each sequence, the row of its last cell state.
    last_cells: Vec<usize>,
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
        let lstm = Self { weights, hidden, backend: parameters.backend };
        packed::flatten(&[&lstm]);
        lstm
    }

    /// Reads one or more sequences, none of them empty. An item names a row of each table, and its
    /// input is those rows side by side.
    ///
    /// On a CPU, the cost grows with the tables' rows and with the sequences' distinct prefixes.
    pub fn read<const PARTS: usize>(
        &self,
        tables: [&Tensor; PARTS],
        sequences: &[Vec<[usize; PARTS]>],
        mode: Mode,
    ) -> States {
        if self.backend != Backend::Cpu {
            return packed::read(&[self], tables, sequences);
        }
        let (forest, paths) = Forest::new(sequences, Prefixes::Shared);
        let last_cells =
            paths.iter().map(|path| forest.nodes.len() + path[path.len() - 1]).collect();
        let states = unroll(forest, &self.project(tables, mode), &self.weights[1], mode.kind());
        States { states, cells: None, paths, last_cells }
    }

    /// For each part of the input, its rows' shares of the gates: `[rows, 4 × hidden]`. The first
    /// part's include the biases. A search projects each part once, and adds shares at each step.
    pub fn project<const PARTS: usize>(
        &self,
        parts: [&Tensor; PARTS],
        mode: Mode,
    ) -> [Tensor; PARTS] {
        let [weights, _, input_bias, recurrent_bias] = &self.weights;
        let weights = match PARTS {
            1 => vec![weights.shallow_clone()],
            _ => weights.split_with_sizes(parts.map(|part| part.size()[1]), 1),
        };
        let bias = input_bias + recurrent_bias;
        array::from_fn(|part| {
            mode.linear(parts[part], &weights[part], (part == 0).then_some(&bias))
        })
    }

    /// The hidden and the cell state before the first step: `[rows, hidden]` each.
    pub fn start(&self, rows: i64) -> [Tensor; 2] {
        [(); 2].map(|()| {
            Tensor::zeros([rows, self.hidden], (self.weights[0].kind(), self.weights[0].device()))
        })
    }
}

impl States {
    /// Hidden states, one sequence after another. `positions` chooses them from a sequence's index
    /// and its length.
    pub fn hidden<P: Iterator<Item = usize>>(
        &self,
        positions: impl Fn(usize, usize) -> P,
    ) -> Tensor {
        let paths = self.paths.iter().enumerate();
        let chosen =
            paths.flat_map(|(index, path)| positions(index, path.len()).map(|at| path[at]));
        rows(&self.states, chosen)
    }

    /// The hidden state after each sequence: `[sequences, hidden]`.
    pub fn last_hidden(&self) -> Tensor {
        self.hidden(|_, length| length - 1..length)
    }

    /// The cell state after each sequence: `[sequences, hidden]`.
    pub fn last_cell(&self) -> Tensor {
        rows(self.cells.as_ref().unwrap_or(&self.states), &self.last_cells)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use tch::Kind;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        /// The tables are small, so that sequences share prefixes and rows.
        #[test]
        fn states_and_gradients_equal_those_of_libtorchs_lstm(
            sequences in vec(vec([0..3_usize, 0..2], 1..6), 1..9),
        ) {
            let mut parameters = Parameters::new(Backend::Cpu);
            let lstm = Lstm::new(&mut parameters, "lstm", 5, 19);
            let tables = [("first", [3, 2]), ("second", [2, 3])]
                .map(|(name, shape)| parameters.uniform(name, &shape, 1));
            let outcome = |reading: States| {
                let states = Tensor::cat(&[reading.hidden(|_, length| 0..length), reading.last_cell()], 0);
                let loss = (&states * 3.0).sin().sum(Kind::Float);
                let weights: Vec<_> = parameters.tensors.0.values().collect();
                Tensor::run_backward(&[loss], &weights, false, false).into_iter().chain([states])
            };
            let theirs: Vec<_> = outcome(packed::read(&[&lstm], tables.each_ref(), &sequences)).collect();
            for (kind, tolerance) in [(Kind::Float, 1e-5), (Kind::BFloat16, 3e-2)] {
                let ours = outcome(lstm.read(tables.each_ref(), &sequences, Mode::Train(kind)));
                for (ours, theirs) in ours.zip(&theirs) {
                    let scale = theirs.abs().max().double_value(&[]).max(1.0);
                    prop_assert!(ours.allclose(theirs, 0.0, tolerance * scale, false), "{kind:?}");
                }
            }
        }
    }
}
