//! Adam and AdaDelta. tch has no AdaDelta, and its Adam can neither save its state nor take sparse gradients.

use evalatin::recipe::OptimiserKind;
use tch::{Device, Tensor};

use crate::nn::Tensors;

const BETA_1: f64 = 0.9;
const BETA_2: f64 = 0.999;
const ADAM_EPSILON: f64 = 1e-8;

const RHO: f64 = 0.95;
const ADADELTA_EPSILON: f64 = 1e-6;

/// On a CPU, a weight is updated in blocks of about this many values. A block stays in the cache
/// for all of its operations, so a large table crosses the memory bus once.
const BLOCK: i64 = 1 << 15;

/// The averages of an unused embedding row decay for ever, and subnormal numbers are slow. Values
/// under the floor are zeroed often enough that none gets there: 1e-30 × 0.9^100 is still normal.
const FLOOR: f64 = 1e-30;
const STEPS_BETWEEN_FLOORS: u64 = 100;

/// The settings of one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Update {
    pub(super) kind: OptimiserKind,
    pub(super) rate: f64,
    pub(super) clip: Option<f64>,
}

/// Two running averages for each weight. Every value is updated at every step, also in rows that a
/// sparse gradient leaves out.
#[derive(Debug)]
pub(super) struct Optimiser {
    /// Adam's average of the gradients, or AdaDelta's of the squared steps.
    pub(super) memory: Tensors,
    /// The average of the squared gradients.
    pub(super) squares: Tensors,
    pub(super) steps: u64,
}

/// A block of rows of one weight.
struct Block {
    weight: Tensor,
    memory: Tensor,
    square: Tensor,
}

impl Optimiser {
    pub(super) fn new(weights: &Tensors) -> Self {
        let zeros = || {
            Tensors(
                weights
                    .0
                    .iter()
                    .map(|(name, weight)| (name.clone(), weight.zeros_like()))
                    .collect(),
            )
        };
        Self { memory: zeros(), squares: zeros(), steps: 0 }
    }

    /// Moves the weights against the gradient of `loss`, which must depend on all of them.
    pub(super) fn step(
        &mut self,
        weights: &Tensors,
        loss: &Tensor,
        Update { kind, rate, clip }: Update,
    ) {
        let weights: Vec<_> = weights.0.values().collect();
        let gradients = Tensor::run_backward(&[loss], &weights, false, false);
        let _no_graph = tch::no_grad_guard();
        self.steps += 1;
        let averages = self.memory.0.values_mut().zip(self.squares.0.values_mut());
        for ((weight, gradient), (memory, square)) in
            weights.into_iter().zip(clipped(gradients, clip)).zip(averages)
        {
            let gradient = match (gradient.is_sparse(), kind) {
                (false, _) => Some(gradient),
                (true, OptimiserKind::Adadelta) => Some(gradient.to_dense(None, false)),
                (true, OptimiserKind::Adam) => {
                    add_before_decay(&gradient.coalesce(), memory, square);
                    None
                }
            };
            let rows = match weight.device() {
                Device::Cpu => (BLOCK * weight.size()[0] / weight.numel() as i64).max(1),
                _ => weight.size()[0],
            };
            let mut gradients = gradient.iter().flat_map(|gradient| gradient.split(rows, 0));
            let blocks = weight
                .detach()
                .split(rows, 0)
                .into_iter()
                .zip(memory.split(rows, 0))
                .zip(square.split(rows, 0));
            for ((weight, memory), square) in blocks {
                let mut block = Block { weight, memory, square };
                match (kind, gradients.next()) {
                    (OptimiserKind::Adadelta, Some(gradient)) => block.adadelta(&gradient, rate),
                    (_, gradient) => block.adam(gradient, rate, self.steps),
                }
                if self.steps.is_multiple_of(STEPS_BETWEEN_FLOORS) {
                    for mut average in [block.memory, block.square] {
                        let _ = average.masked_fill_(&average.abs().lt(FLOOR), 0.0);
                    }
                }
            }
        }
    }
}

impl Block {
    fn adam(&mut self, gradient: Option<Tensor>, rate: f64, steps: u64) {
        if let Some(gradient) = gradient {
            let _ = self.memory.lerp_(&gradient, 1.0 - BETA_1);
            let _ = self.square.lerp_(&gradient.square(), 1.0 - BETA_2);
        } else {
            self.memory *= BETA_1;
            self.square *= BETA_2;
        }
        // The corrections for bias, and the rate, fold into the denominator.
        let [mean_bias, square_bias] = [BETA_1, BETA_2].map(|beta| 1.0 - beta.powf(steps as f64));
        let scale = -mean_bias / rate;
        // `sqrt` goes to MKL, which takes a slow path for zeros: the rows of unused words.
        let mut denominator = self.square.rsqrt().reciprocal_();
        denominator *= scale / square_bias.sqrt();
        denominator += scale * ADAM_EPSILON;
        let _ = self.weight.addcdiv_(&self.memory, &denominator);
    }

    fn adadelta(&mut self, gradient: &Tensor, rate: f64) {
        let _ = self.square.lerp_(&gradient.square(), 1.0 - RHO);
        let step = gradient
            * ((&self.square + ADADELTA_EPSILON) / (&self.memory + ADADELTA_EPSILON)).rsqrt();
        let _ = self.memory.lerp_(&step.square(), 1.0 - RHO);
        self.weight -= step * rate;
    }
}

/// Adds a sparse gradient to Adam's averages, scaled up so that their coming decay leaves the right amount.
fn add_before_decay(gradient: &Tensor, mean: &mut Tensor, square: &mut Tensor) {
    let (rows, values) = (gradient.indices().get(0), gradient.values());
    let _ = mean.index_add_(0, &rows, &(&values * ((1.0 - BETA_1) / BETA_1)));
    let _ = square.index_add_(0, &rows, &(values.square() * ((1.0 - BETA_2) / BETA_2)));
}

/// The gradients, scaled down together if their joint norm is over the limit.
fn clipped(gradients: Vec<Tensor>, limit: Option<f64>) -> Vec<Tensor> {
    let Some(limit) = limit else { return gradients };
    let norm = |gradient: &Tensor| {
        if gradient.is_sparse() { gradient.coalesce().values().norm() } else { gradient.norm() }
    };
    let joint = Tensor::stack(&gradients.iter().map(norm).collect::<Vec<_>>(), 0).norm();
    let scale = (joint.reciprocal() * limit).clamp_max(1.0);
    gradients.iter().map(|gradient| gradient * &scale).collect()
}

#[cfg(test)]
mod tests {
    use tch::Kind;
    use tch::nn::{OptimizerConfig, VarStore};

    use super::*;
    use crate::nn::Parameters;

    #[test]
    fn adadelta_follows_zeilers_algorithm() {
        let mut parameters = Parameters::new(Device::Cpu);
        let weight = parameters.add("weight", Tensor::from_slice(&[1.0_f64]));
        let mut optimiser = Optimiser::new(&parameters.tensors);
        let (mut expected, mut gradients, mut steps) = (1.0_f64, 0.0_f64, 0.0_f64);
        for _ in 0..5 {
            let update = Update { kind: OptimiserKind::Adadelta, rate: 1.0, clip: None };
            optimiser.step(&parameters.tensors, &weight.square().sum(Kind::Double), update);
            gradients = 0.95 * gradients + 0.05 * (2.0 * expected).powi(2);
            let step = 2.0 * expected * (steps + 1e-6).sqrt() / (gradients + 1e-6).sqrt();
            steps = 0.95 * steps + 0.05 * step * step;
            expected -= step;
        }
        assert!((weight.double_value(&[0]) - expected).abs() < 1e-12);
    }

    #[test]
    fn adams_steps_equal_those_of_libtorchs_dense_adam() {
        // More than one block of rows, most of which no batch uses.
        let start = Tensor::arange(700 * 64, (Kind::Float, Device::Cpu)).sin().view([700, 64]);
        let loss = |table: &Tensor, step: i64, sparse| {
            let rows = Tensor::from_slice(&[step % 7, 0, 699 - step % 3]);
            Tensor::embedding(table, &rows, -1, false, sparse).square().sum(Kind::Float)
        };
        let store = VarStore::new(Device::Cpu);
        let expected = store.root().var_copy("table", &start);
        let mut theirs = tch::nn::Adam::default().build(&store, 0.01).unwrap();
        (0..20)
            .for_each(|step| theirs.backward_step_clip_norm(&loss(&expected, step, false), 10.0));

        for sparse in [false, true] {
            let mut parameters = Parameters::new(Device::Cpu);
            let table = parameters.add("table", start.copy());
            let mut ours = Optimiser::new(&parameters.tensors);
            let update = Update { kind: OptimiserKind::Adam, rate: 0.01, clip: Some(10.0) };
            (0..20).for_each(|step| {
                ours.step(&parameters.tensors, &loss(&table, step, sparse), update)
            });
            assert!(table.allclose(&expected, 0.0, 1e-5, false), "sparse: {sparse}");
            assert!(!table.allclose(&start, 0.0, 1e-2, false));
        }
    }
}
