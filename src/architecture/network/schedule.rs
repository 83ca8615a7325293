use std::num::{NonZeroU64, NonZeroUsize};

use serde::{Deserialize, Serialize};

use crate::dataset::Fraction;

/// How the training loop runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Schedule {
    /// What tables call it.
    pub name: String,
    /// The optimiser.
    pub optimiser: OptimiserKind,
    /// Its rate. AdaDelta as published has none, which is a rate of 1.
    pub learning_rate: Fraction,
    /// What the optimiser adds to a denominator. By default 1e-8 for Adam, and 1e-6 for AdaDelta.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epsilon: Option<f64>,
    /// The share of `max_epochs`, at their end, over which the rate falls linearly to zero.
    pub decay: Fraction,
    /// The steps at which the rate is halved, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halving: Option<Halving>,
    /// The limit on the gradient's norm, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<f64>,
    /// Examples in a batch.
    pub batch_size: NonZeroUsize,
    /// The most epochs.
    pub max_epochs: NonZeroUsize,
    /// Training stops after this many epochs without a better model.
    pub patience: NonZeroUsize,
    /// What makes a model better.
    pub select: Selection,
    /// The numbers in which training multiplies matrices.
    #[serde(default)]
    pub precision: Precision,
}

impl Schedule {
    /// What would keep a network from learning, if anything.
    pub fn fault(&self) -> Option<&'static str> {
        if self.learning_rate.get() == 0.0 {
            Some("`schedule.learning_rate` must be above 0")
        } else if self.clip.is_some_and(|clip| !(clip.is_finite() && clip > 0.0)) {
            Some("`schedule.clip` must be a number above 0; for no clipping, give a large one")
        } else if self.epsilon.is_some_and(|epsilon| !(1e-20..=1.0).contains(&epsilon)) {
            Some("`schedule.epsilon` must be between 1e-20 and 1")
        } else {
            None
        }
    }

    /// The optimiser's epsilon: the recipe's, or else PyTorch's for Adam and Zeiler's for AdaDelta.
    pub fn epsilon(&self) -> f64 {
        self.epsilon.unwrap_or(match self.optimiser {
            OptimiserKind::Adam => 1e-8,
            OptimiserKind::Adadelta => 1e-6,
        })
    }

    /// The rate for the step with this number, from 1, which comes after so many epochs. Those
    /// need not be whole.
    pub fn rate(&self, step: u64, epochs: f64) -> f64 {
        let left = 1.0 - epochs / self.max_epochs.get() as f64;
        let halvings = self.halving.map_or(0, |halving| halving.count(step));
        self.learning_rate.get()
            * (left / self.decay.get()).min(1.0)
            * 0.5_f64.powf(halvings as f64)
    }
}

/// OpenNMT's decay of the rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Halving {
    /// The first step, from 1, that has half the rate.
    pub start: NonZeroU64,
    /// The steps from each halving to the next.
    pub every: NonZeroU64,
}

impl Halving {
    fn count(self, step: u64) -> u64 {
        step.checked_sub(self.start.get()).map_or(0, |since| 1 + since / self.every)
    }
}

/// A rule for updating weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OptimiserKind {
    /// Adam, with PyTorch's defaults.
    Adam,
    /// AdaDelta, with DyNet's defaults.
    Adadelta,
}

/// What the kept epoch is best at, on the held-out sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Selection {
    /// The lowest loss.
    Loss,
    /// The most correct labels, over the attempted tasks.
    Accuracy,
}

/// The numbers in which training multiplies matrices. Weights, validation and prediction are always fp32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// bf16 on a CPU that has instructions for it, and else fp32.
    #[default]
    Auto,
    /// 32-bit floats.
    Fp32,
    /// 16-bit floats with the range of fp32.
    Bf16,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_holds_and_then_falls_to_zero() {
        let mut schedule: Schedule =
            toml::from_str(include_str!("../../../recipes/schedules/paper.toml")).unwrap();
        assert_eq!([0.0, 59.9].map(|epochs| schedule.rate(1, epochs)), [1.0, 1.0]);
        schedule.decay = 0.5.try_into().unwrap();
        assert_eq!(
            [0.0, 30.0, 45.0, 60.0].map(|epochs| schedule.rate(1, epochs)),
            [1.0, 1.0, 0.5, 0.0]
        );
    }

    #[test]
    fn the_rate_of_nmt_halves_at_step_50000_and_every_10000_after() {
        let schedule: Schedule =
            toml::from_str(include_str!("../../../recipes/schedules/nmt-paper.toml")).unwrap();
        let rates = [49_999, 50_000, 59_999, 60_000].map(|step| schedule.rate(step, 14.0));
        assert_eq!(rates, [0.001, 0.0005, 0.0005, 0.00025]);
    }
}
