//! An LSTM that owns its weights. tch's takes no lengths, fixes its training flag when built, and
//! starts from other values than PyTorch's.

mod both_ways;
mod cell;
mod forest;
mod packed;
mod stepper;
mod unroll;
mod walk;

use std::array;

use tch::Tensor;

pub use self::both_ways::{BothWalks, BothWays};
pub use self::stepper::Stepper;
use self::unroll::unroll;
use self::walk::Order;
pub use self::walk::Walk;
use super::{Mode, Parameters};

/// One layer in one direction.
#[derive(Debug)]
pub struct Lstm {
    /// In libtorch's order: input weights, recurrent weights, and a bias for each.
    pub(super) weights: [Tensor; 4],
    hidden: i64,
}

/// An LSTM's states along some sequences.
#[derive(Debug)]
pub struct States {
    /// `[any, hidden]`, or twice as wide for both directions.
    states: Tensor,
    /// The cell states, if they are not among those.
    cells: Option<Tensor>,
}

impl Lstm {
    /// Adds the layer's weights under `name`.
    pub fn new(parameters: &mut Parameters, name: &str, input: i64, hidden: i64) -> Self {
        let lstm = Self::unflattened(parameters, name, input, hidden);
        packed::flatten(&[&lstm]);
        lstm
    }

    fn unflattened(parameters: &mut Parameters, name: &str, input: i64, hidden: i64) -> Self {
        let gates = 4 * hidden;
        let shapes: [(_, &[i64]); 4] = [
            ("weight_ih", &[gates, input]),
            ("weight_hh", &[gates, hidden]),
            ("bias_ih", &[gates]),
            ("bias_hh", &[gates]),
        ];
        let weights = shapes
            .map(|(part, shape)| parameters.uniform(&format!("{name}.{part}"), shape, hidden));
        Self { weights, hidden }
    }

    /// Reads a walk's sequences. An item's input is its rows of the tables side by side.
    pub fn read<const PARTS: usize>(
        &self,
        tables: [&Tensor; PARTS],
        walk: &Walk<PARTS>,
        mode: Mode,
    ) -> States {
        match &walk.order {
            Order::Packed(packing) => packed::read(&[self], tables, packing),
            Order::Forest(forest) => {
                let shares = self.project(tables, mode);
                States {
                    states: unroll(forest.clone(), &shares, &self.weights[1], mode.kind()),
                    cells: None,
                }
            }
        }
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
    /// The hidden states in some rows that its [`Walk`] gave.
    pub fn hidden(&self, rows: &Tensor) -> Tensor {
        self.states.index_select(0, rows)
    }

    /// The cell states in the rows that [`Walk::last_cells`] gave.
    pub fn cells(&self, rows: &Tensor) -> Tensor {
        self.cells.as_ref().unwrap_or(&self.states).index_select(0, rows)
    }
}

#[cfg(test)]
mod tests {
    use evalatin::random::stream;
    use evalatin::runtime::Backend;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand::Rng;
    use tch::Kind;

    use super::*;
    use crate::nn::UploadBuffer;

    /// Replaces weights with seeded ones within ±`bound`. Tests run side by side and share libtorch's
    /// generator, so its numbers differ from run to run, and with them bf16's rounding errors.
    fn reseed<'a>(weights: impl IntoIterator<Item = &'a Tensor>, bound: f32) {
        let mut rng = stream(1, 0);
        for weight in weights {
            let values =
                Vec::from_iter((0..weight.numel()).map(|_| rng.random_range(-bound..bound)));
            weight.detach().copy_(&Tensor::from_slice(&values).view_as(weight));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        /// The tables are small, so that sequences share prefixes and rows.
        #[test]
        fn states_and_gradients_equal_those_of_libtorchs_lstm(
            sequences in vec(vec([0..3_usize, 0..2], 1..6), 1..9),
        ) {
            let mut parameters = Parameters::new(Backend::Cpu);
            let lstm = Lstm::new(&mut parameters, "lstm", 5, 19);
            reseed(parameters.tensors.0.values(), 19_f32.sqrt().recip());
            let tables = [("first", [3, 2]), ("second", [2, 3])]
                .map(|(name, shape)| parameters.uniform(name, &shape, 1));
            reseed(&tables, 1.0);
            let outcome = |backend, mode| {
                let uploads = &UploadBuffer::new(backend);
                let walk = Walk::new(uploads, &sequences);
                let reading = lstm.read(tables.each_ref(), &walk, mode);
                let states = [reading.hidden(&walk.all_hidden(uploads)), reading.cells(&walk.last_cells(uploads))];
                let states = Tensor::cat(&states, 0);
                let loss = (&states * 3.0).sin().sum(Kind::Float);
                let weights: Vec<_> = parameters.tensors.0.values().collect();
                Tensor::run_backward(&[loss], &weights, false, false).into_iter().chain([states])
            };
            let theirs: Vec<_> = outcome(Backend::Emulated, Mode::Evaluate).collect();
            for (kind, tolerance) in [(Kind::Float, 1e-5), (Kind::BFloat16, 3e-2)] {
                let ours = outcome(Backend::Cpu, Mode::Train(kind));
                for (ours, theirs) in ours.zip(&theirs) {
                    let scale = theirs.abs().max().double_value(&[]).max(1.0);
                    prop_assert!(ours.allclose(theirs, 0.0, tolerance * scale, false), "{kind:?}");
                }
            }
        }
    }
}
