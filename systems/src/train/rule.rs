//! Adam and AdaDelta. tch has no AdaDelta, and its Adam can neither save its state nor take sparse gradients.

use multiversion::multiversion;
use tch::Tensor;

// PyTorch's defaults for Adam.
const BETA_1: f64 = 0.9;
const BETA_2: f64 = 0.999;

// Zeiler's value for AdaDelta.
const RHO: f64 = 0.95;

/// The averages of an unused embedding row decay for ever, and subnormal numbers are slow on a CPU.
const FLOOR: f32 = 1e-30;

/// How one step turns a gradient into a change of the weight.
#[derive(Clone, Copy, Debug)]
pub(super) enum Rule {
    /// The corrections for bias are folded into both numbers.
    Adam {
        rate: f64,
        epsilon: f64,
    },
    Adadelta {
        rate: f64,
        epsilon: f64,
    },
}

/// A weight and its two running averages.
pub(super) struct Slot<T> {
    pub(super) weight: T,
    /// Adam's average of the gradients, or AdaDelta's of the squared steps.
    pub(super) memory: T,
    /// The average of the squared gradients.
    pub(super) square: T,
}

impl Rule {
    /// Adam, for the step with this number, from 1.
    pub(super) fn adam(rate: f64, epsilon: f64, step: u64) -> Self {
        let [mean_bias, square_bias] = [BETA_1, BETA_2].map(|beta| 1.0 - beta.powf(step as f64));
        let root = square_bias.sqrt();
        Self::Adam { rate: rate * root / mean_bias, epsilon: epsilon * root }
    }

    /// What so many steps without a gradient do to the two averages.
    pub(super) fn decay(self, slot: &mut Slot<&mut [f32]>, steps: u64) {
        let decays = match self {
            Self::Adam { .. } => [BETA_1, BETA_2],
            Self::Adadelta { .. } => [RHO, RHO],
        };
        for (averages, decay) in [&mut *slot.memory, &mut *slot.square].into_iter().zip(decays) {
            // A subnormal factor would be slow, and what it left would be under the floor.
            let factor = floored(decay.powf(steps as f64) as f32);
            averages.iter_mut().for_each(|average| *average = floored(*average * factor));
        }
    }

    /// Works on any device.
    pub(super) fn apply(
        self,
        Slot { weight, memory, square }: Slot<&mut Tensor>,
        gradient: &Tensor,
    ) {
        match self {
            Self::Adam { rate, epsilon } => {
                let _ = memory.lerp_(gradient, 1.0 - BETA_1);
                let _ = square.lerp_(&gradient.square(), 1.0 - BETA_2);
                let _ = weight.addcdiv_(memory, &((square.sqrt() + epsilon) / -rate));
            }
            Self::Adadelta { rate, epsilon } => {
                let _ = square.lerp_(&gradient.square(), 1.0 - RHO);
                let ratio = (&*memory + epsilon) / (&*square + epsilon);
                let step = gradient * ratio.sqrt();
                let _ = memory.lerp_(&step.square(), 1.0 - RHO);
                *weight -= step * rate;
            }
        }
    }
}

/// [`Rule::apply`] in one pass over memory, for the gradient times `scale`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx+avx2"))]
pub(super) fn apply_fused(rule: Rule, slot: Slot<&mut [f32]>, gradient: &[f32], scale: f32) {
    let values = slot.weight.iter_mut().zip(slot.memory).zip(slot.square).zip(gradient);
    match rule {
        Rule::Adam { rate, epsilon } => {
            for (((weight, mean), square), gradient) in values {
                let gradient = gradient * scale;
                average(mean, gradient, BETA_1);
                average(square, gradient * gradient, BETA_2);
                *weight -= rate as f32 * *mean / (square.sqrt() + epsilon as f32);
            }
        }
        Rule::Adadelta { rate, epsilon } => {
            for (((weight, steps), square), gradient) in values {
                let gradient = gradient * scale;
                let epsilon = epsilon as f32;
                average(square, gradient * gradient, RHO);
                let step = gradient * ((*steps + epsilon) / (*square + epsilon)).sqrt();
                average(steps, step * step, RHO);
                *weight -= rate as f32 * step;
            }
        }
    }
}

#[inline(always)]
fn average(average: &mut f32, value: f32, decay: f64) {
    *average = floored(*average + (value - *average) * (1.0 - decay) as f32);
}

#[inline(always)]
fn floored(value: f32) -> f32 {
    if value.abs() < FLOOR { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_does_the_same_to_tensors_as_to_slices() {
        for rule in [Rule::adam(0.01, 1e-8, 3), Rule::Adadelta { rate: 1.0, epsilon: 1e-6 }] {
            let mut slices = [[1.0, -2.0, 0.5], [0.0; 3], [0.0; 3]];
            let mut tensors = slices.map(|values| Tensor::from_slice(&values));
            for gradient in [[0.3_f32, 0.0, -4.0], [0.1, 0.0, 2.0], [0.0, 1e-3, 2.0]] {
                let [weight, memory, square] = slices.each_mut().map(|values| &mut values[..]);
                apply_fused(rule, Slot { weight, memory, square }, &gradient, 0.5);
                let [weight, memory, square] = tensors.each_mut();
                rule.apply(Slot { weight, memory, square }, &(Tensor::from_slice(&gradient) * 0.5));
            }
            for (slice, tensor) in slices.iter().zip(tensors) {
                assert!(tensor.allclose(&Tensor::from_slice(slice), 1e-5, 0.0, false), "{rule:?}");
            }
        }
    }
}
