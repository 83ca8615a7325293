//! A step of gradient descent: the gradients, their clipping, and the update of each weight.

use std::slice;

use evalatin::architecture::network::{OptimiserKind, Schedule};
use evalatin::runtime::Backend;
use tch::{Kind, Tensor};

use super::rule::{Rule, Slot, apply_fused};
use super::sparse::IdleSteps;
use crate::nn::values::{values, values_mut};
use crate::nn::{Parameters, Tensors};

/// The settings of one step.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    /// The rule.
    pub kind: OptimiserKind,
    /// The learning rate.
    pub rate: f64,
    /// What the rule adds to a denominator.
    pub epsilon: f64,
    /// The limit on the gradients' joint norm.
    pub clip: Option<f64>,
}

impl Update {
    /// A schedule's update for the step with this number, from 1, which comes after so many epochs.
    pub fn of(schedule: &Schedule, step: u64, epochs: f64) -> Self {
        Self {
            kind: schedule.optimiser,
            rate: schedule.rate(step, epochs),
            epsilon: schedule.epsilon(),
            clip: schedule.clip,
        }
    }

    fn rule(self, step: u64) -> Rule {
        let Self { kind, rate, epsilon, .. } = self;
        match kind {
            OptimiserKind::Adam => Rule::adam(rate, epsilon, step),
            OptimiserKind::Adadelta => Rule::Adadelta { rate, epsilon },
        }
    }
}

/// Two running averages for each weight. The rows that a sparse gradient leaves out move too, as
/// they would under a dense one.
#[derive(Debug)]
pub struct Optimiser {
    /// Adam's average of the gradients, or AdaDelta's of the squared steps.
    pub(super) memory: Tensors,
    /// The average of the squared gradients.
    pub(super) squares: Tensors,
    pub(super) steps: u64,
    /// For each weight, in their order. Only those with sparse gradients have any rows.
    idle: Vec<IdleSteps>,
    /// For a GPU, the two buffers that `memory` and `squares` are views of.
    buffers: Option<[Tensor; 2]>,
}

impl Optimiser {
    /// The state before the first step.
    pub fn new(Parameters { tensors: weights, device, backend }: &Parameters) -> Self {
        let sizes = sizes(weights.0.values());
        let buffers = [(); 2].map(|()| Tensor::zeros([sizes.iter().sum()], (Kind::Float, *device)));
        let [memory, squares] = buffers.each_ref().map(|buffer| {
            let parts = weights.0.iter().zip(buffer.split_with_sizes(&sizes, 0));
            Tensors(
                parts.map(|((name, weight), part)| (name.clone(), part.view_as(weight))).collect(),
            )
        });
        let idle = weights.0.values().map(|_| IdleSteps::default()).collect();
        Self {
            memory,
            squares,
            steps: 0,
            idle,
            buffers: (*backend != Backend::Cpu).then_some(buffers),
        }
    }

    /// Moves the weights against the gradient of `loss`. It is zero for those that `loss` does not
    /// depend on, such as the features' in a batch without any.
    pub fn step(&mut self, weights: &Tensors, loss: &Tensor, update: Update) {
        let clip = update.clip;
        let weights: Vec<_> = weights.0.values().collect();
        let gradients: Vec<_> = Tensor::run_backward(&[loss], &weights, false, false)
            .into_iter()
            .zip(&weights)
            .map(
                |(gradient, weight)| {
                    if gradient.defined() { gradient } else { weight.zeros_like() }
                },
            )
            .map(|gradient| if gradient.is_sparse() { gradient.coalesce() } else { gradient })
            .collect();
        self.steps += 1;
        let rule = update.rule(self.steps);
        if let Some(buffers) = &mut self.buffers {
            return update_as_one(rule, &weights, buffers, &gradients, clip);
        }
        let scale = clip.map_or(1.0, |limit| scale_to(limit, &gradients).double_value(&[]) as f32);
        let averages = self.memory.0.values_mut().zip(self.squares.0.values_mut());
        let states = averages.zip(&mut self.idle);
        for ((weight, gradient), ((memory, square), idle)) in
            weights.iter().zip(gradients).zip(states)
        {
            let slot = Slot { weight: &mut weight.detach(), memory, square };
            update_on_cpu(rule, slot, &gradient, idle, scale);
        }
    }

    /// Brings all averages up to date, so that they alone are the state that a checkpoint must hold.
    #[allow(unsafe_code, reason = "the averages are changed in the tensors' own memory")]
    pub(super) fn settle(&mut self, weights: &Tensors, update: Update) {
        if self.buffers.is_some() {
            return;
        }
        let averages = self.memory.0.values_mut().zip(self.squares.0.values_mut());
        for ((weight, (memory, square)), idle) in
            weights.0.values().zip(averages).zip(&mut self.idle)
        {
            let weight = &mut weight.detach();
            // SAFETY: the three do not overlap, and libtorch is not called while they are in use.
            let [weight, memory, square] =
                [weight, memory, square].map(|tensor| unsafe { values_mut(tensor) });
            idle.wake_all(update.rule(self.steps), Slot { weight, memory, square });
        }
    }
}

/// Takes the same few launches for any number of weights. They are gathered and scattered, and are no
/// views of one buffer, since cuDNN wants each LSTM's at the start of a storage of their own.
fn update_as_one(
    rule: Rule,
    weights: &[&Tensor],
    [memory, square]: &mut [Tensor; 2],
    gradients: &[Tensor],
    clip: Option<f64>,
) {
    let flat = |tensor: &Tensor| tensor.detach().reshape(-1);
    let parts = Vec::from_iter(weights.iter().copied().map(flat));
    let mut weight = Tensor::cat(&parts, 0);
    let mut gradient = Tensor::cat(&Vec::from_iter(gradients.iter().map(flat)), 0);
    if let Some(limit) = clip {
        gradient *= scale_to(limit, slice::from_ref(&gradient));
    }
    rule.apply(Slot { weight: &mut weight, memory, square }, &gradient);
    weight.split_with_sizes_copy_out(&parts, sizes(&parts), 0);
}

fn sizes<'a>(tensors: impl IntoIterator<Item = &'a Tensor>) -> Vec<i64> {
    tensors.into_iter().map(|tensor| tensor.numel() as i64).collect()
}

/// The factor, at most 1, that brings the gradients' joint norm within a limit.
fn scale_to(limit: f64, gradients: &[Tensor]) -> Tensor {
    let square = |gradient: &Tensor| {
        let values =
            if gradient.is_sparse() { gradient.values() } else { gradient.shallow_clone() };
        let values = values.reshape(-1);
        values.dot(&values)
    };
    let squares = Tensor::stack(&gradients.iter().map(square).collect::<Vec<_>>(), 0);
    (squares.sum(None).rsqrt() * limit).clamp_max(1.0)
}

#[allow(unsafe_code, reason = "the update works on the tensors' own memory")]
fn update_on_cpu(
    rule: Rule,
    slot: Slot<&mut Tensor>,
    gradient: &Tensor,
    idle: &mut IdleSteps,
    scale: f32,
) {
    let sparse = gradient.is_sparse().then(|| {
        let rows = Vec::<i64>::try_from(gradient.indices().get(0)).expect("indices are i64");
        (rows, gradient.size()[1] as usize)
    });
    let gradient = if sparse.is_some() { gradient.values() } else { gradient.shallow_clone() };
    let gradient = gradient.contiguous();
    // SAFETY: the four do not overlap, and libtorch is not called from here on.
    let ([weight, memory, square], gradient) = unsafe {
        (
            [slot.weight, slot.memory, slot.square].map(|tensor| values_mut(tensor)),
            values(&gradient),
        )
    };
    let slot = Slot { weight, memory, square };
    match sparse {
        Some((rows, width)) => {
            let given = rows.into_iter().map(|row| row as usize).zip(gradient.chunks(width));
            idle.update(rule, slot, width, given, scale);
        }
        None => {
            // A table that a batch does not use at all has a dense gradient of zeros.
            idle.wake_all(
                rule,
                Slot {
                    weight: &mut *slot.weight,
                    memory: &mut *slot.memory,
                    square: &mut *slot.square,
                },
            );
            apply_fused(rule, slot, gradient, scale);
        }
    }
}

#[cfg(test)]
mod tests {
    use tch::Device;
    use tch::nn::{OptimizerConfig, VarStore};

    use super::*;

    #[test]
    fn adadelta_follows_zeilers_algorithm() {
        let mut parameters = Parameters::new(Backend::Cpu);
        let weight = parameters.add("weight", Tensor::from_slice(&[1.0_f32]));
        let mut optimiser = Optimiser::new(&parameters);
        let mut expected = 1.0_f64;
        let mut gradients = 0.0_f64;
        let mut steps = 0.0_f64;
        for _ in 0..5 {
            let update =
                Update { kind: OptimiserKind::Adadelta, rate: 1.0, epsilon: 1e-6, clip: None };
            optimiser.step(&parameters.tensors, &weight.square().sum(Kind::Float), update);
            gradients = 0.95 * gradients + 0.05 * (2.0 * expected).powi(2);
            let step = 2.0 * expected * (steps + 1e-6).sqrt() / (gradients + 1e-6).sqrt();
            steps = 0.95 * steps + 0.05 * step * step;
            expected -= step;
        }
        assert!((weight.double_value(&[0]) - expected).abs() < 1e-6);
    }

    #[test]
    fn adams_steps_equal_those_of_libtorchs_dense_adam() {
        // No batch uses most of the rows, and some rest for hundreds of steps before they are used again.
        let start = Tensor::arange(700 * 64, (Kind::Float, Device::Cpu)).sin().view([700, 64]);
        let loss = |table: &Tensor, step: i64, sparse| {
            let rows = Tensor::from_slice(&[step % 7, 0, 699 - step % 330]);
            // The minimum is out of reach, since Adam would circle it and amplify any rounding.
            (Tensor::embedding(table, &rows, -1, false, sparse) - 20.0).square().sum(Kind::Float)
        };
        let store = VarStore::new(Device::Cpu);
        let expected = store.root().var_copy("table", &start);
        let mut theirs = tch::nn::Adam::default().build(&store, 0.01).unwrap();
        (0..400)
            .for_each(|step| theirs.backward_step_clip_norm(&loss(&expected, step, false), 10.0));

        for (backend, sparse) in
            [(Backend::Cpu, false), (Backend::Cpu, true), (Backend::Emulated, false)]
        {
            let mut parameters = Parameters::new(backend);
            let table = parameters.add("table", start.copy());
            let mut ours = Optimiser::new(&parameters);
            let update =
                Update { kind: OptimiserKind::Adam, rate: 0.01, epsilon: 1e-8, clip: Some(10.0) };
            (0..400).for_each(|step| {
                ours.step(&parameters.tensors, &loss(&table, step, sparse), update)
            });
            assert!(table.allclose(&expected, 0.0, 1e-4, false), "{backend}, sparse: {sparse}");
            assert!(!table.allclose(&start, 0.0, 1e-2, false));
        }
    }
}
