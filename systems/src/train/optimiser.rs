//! Adam with PyTorch's defaults. tch's cannot save its state, and refuses sparse gradients.

use tch::{Device, Tensor};

use crate::nn::Tensors;

const BETA_1: f64 = 0.9;
const BETA_2: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// On a CPU, a weight is updated in blocks of about this many values. A block stays in the cache
/// for all of its operations, so a large table crosses the memory bus once.
const BLOCK: i64 = 1 << 15;

/// The momentum of an unused embedding row decays for ever, and subnormal numbers are slow. Values
/// under the floor are zeroed often enough that none gets there: 1e-30 × 0.9^100 is still normal.
const MOMENTUM_FLOOR: f64 = 1e-30;
const STEPS_BETWEEN_FLOORS: u64 = 100;

/// Every value moves at every step, also in rows that a sparse gradient leaves out.
#[derive(Debug)]
pub(super) struct Adam {
    pub(super) means: Tensors,
    pub(super) squares: Tensors,
    pub(super) steps: u64,
}

impl Adam {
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
        Self { means: zeros(), squares: zeros(), steps: 0 }
    }

    /// Moves the weights against the gradient of `loss`, which must depend on all of them.
    pub(super) fn step(&mut self, weights: &Tensors, loss: &Tensor, rate: f64) {
        let weights: Vec<_> = weights.0.values().collect();
        let gradients = Tensor::run_backward(&[loss], &weights, false, false);
        let _no_graph = tch::no_grad_guard();
        self.steps += 1;
        let [mean_bias, square_bias] =
            [BETA_1, BETA_2].map(|beta| 1.0 - beta.powf(self.steps as f64));
        // The corrections for bias, and the rate, fold into the denominator.
        let scale = -mean_bias / rate;
        let (root_scale, offset) = (scale / square_bias.sqrt(), scale * EPSILON);

        let moments = self.means.0.values_mut().zip(self.squares.0.values_mut());
        for ((weight, gradient), (mean, square)) in weights.into_iter().zip(gradients).zip(moments)
        {
            let gradient = add_if_sparse(gradient, mean, square);
            let rows = match weight.device() {
                Device::Cpu => (BLOCK * weight.size()[0] / weight.numel() as i64).max(1),
                _ => weight.size()[0],
            };
            let mut gradients = gradient.iter().flat_map(|gradient| gradient.split(rows, 0));
            let blocks = weight
                .detach()
                .split(rows, 0)
                .into_iter()
                .zip(mean.split(rows, 0))
                .zip(square.split(rows, 0));
            for ((mut weight, mut mean), mut square) in blocks {
                if let Some(gradient) = gradients.next() {
                    let _ = mean.lerp_(&gradient, 1.0 - BETA_1);
                    let _ = square.lerp_(&gradient.square(), 1.0 - BETA_2);
                } else {
                    mean *= BETA_1;
                    square *= BETA_2;
                }
                // `sqrt` goes to MKL, which takes a slow path for zeros: the rows of unused words.
                let mut denominator = square.rsqrt().reciprocal_();
                denominator *= root_scale;
                denominator += offset;
                let _ = weight.addcdiv_(&mean, &denominator);
                if self.steps.is_multiple_of(STEPS_BETWEEN_FLOORS) {
                    let _ = mean.masked_fill_(&mean.abs().lt(MOMENTUM_FLOOR), 0.0);
                }
            }
        }
    }
}

/// Adds a sparse gradient to the moments, scaled up so that their coming decay leaves the right
/// amount. A dense gradient is handed back.
fn add_if_sparse(gradient: Tensor, mean: &mut Tensor, square: &mut Tensor) -> Option<Tensor> {
    if !gradient.is_sparse() {
        return Some(gradient);
    }
    let gradient = gradient.coalesce();
    let (rows, values) = (gradient.indices().get(0), gradient.values());
    let _ = mean.index_add_(0, &rows, &(&values * ((1.0 - BETA_1) / BETA_1)));
    let _ = square.index_add_(0, &rows, &(values.square() * ((1.0 - BETA_2) / BETA_2)));
    None
}

#[cfg(test)]
mod tests {
    use tch::Kind;
    use tch::nn::{OptimizerConfig, VarStore};

    use super::*;
    use crate::nn::Parameters;

    #[test]
    fn steps_equal_those_of_libtorchs_dense_adam() {
        // More than one block of rows, most of which no batch uses.
        let start = Tensor::arange(700 * 64, (Kind::Float, Device::Cpu)).sin().view([700, 64]);
        let loss = |table: &Tensor, step: i64, sparse| {
            let rows = Tensor::from_slice(&[step % 7, 0, 699 - step % 3]);
            Tensor::embedding(table, &rows, -1, false, sparse).square().sum(Kind::Float)
        };
        let store = VarStore::new(Device::Cpu);
        let expected = store.root().var_copy("table", &start);
        let mut theirs = tch::nn::Adam::default().build(&store, 0.01).unwrap();
        (0..20).for_each(|step| theirs.backward_step(&loss(&expected, step, false)));

        for sparse in [false, true] {
            let mut parameters = Parameters::new(Device::Cpu);
            let table = parameters.add("table", start.copy());
            let mut ours = Adam::new(&parameters.tensors);
            (0..20)
                .for_each(|step| ours.step(&parameters.tensors, &loss(&table, step, sparse), 0.01));
            assert!(table.allclose(&expected, 0.0, 1e-5, false), "sparse: {sparse}");
            assert!(!table.allclose(&start, 0.0, 1e-2, false));
        }
    }
}
