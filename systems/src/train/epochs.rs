use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use evalatin::architecture::network::{Schedule, Selection};
use evalatin::corpus::TrainingData;
use evalatin::random::stream;
use evalatin::runtime::protocol::Event;
use evalatin::score::Accuracy;
use evalatin::storage::{At, checkpoint};
use evalatin::submission::{Epoch, Training};
use evalatin::system::{validate, validate_withheld};
use rand::Rng;
use rand::seq::SliceRandom;
use tch::{Kind, Tensor};

use super::checkpoint::Checkpoint;
use super::optimiser::Update;
use super::{Trainable, for_each_loss};
use crate::Error;
use crate::nn::{Mode, Parameters, on_host};

/// Takes reports of progress. An error from it ends the work.
pub type Report<'a> = &'a mut dyn FnMut(Event) -> Result<(), Error>;

/// Trains until validation shows no more gain, and leaves the system with its best weights.
///
/// A checkpoint goes into `folder` after each epoch, and training goes on from one that is there.
/// All randomness in an epoch comes from the seed and the epoch's number, so the result does not
/// depend on where training was broken off.
pub fn train<T: Trainable>(
    system: &mut T,
    data: &TrainingData,
    schedule: &Schedule,
    seed: u64,
    folder: &Path,
    report: Report,
) -> Result<Training, Error> {
    let path = folder.join(checkpoint::FILE);
    let examples = system.training_examples(data);
    let held_out = system.examples(&data.validation);
    let mut state = Checkpoint::resume(&path, system.parameters())?;
    if !state.epochs.is_empty() {
        report(Event::Note(format!("resuming after epoch {}", state.epochs.len())))?;
    }
    while !is_over(&state.epochs, schedule) {
        let number = state.epochs.len() + 1;
        let started = Instant::now();
        let mut rng = stream(seed, number as u64);
        tch::manual_seed(rng.random());
        let fresh = if number > 1 { system.fresh_examples(&data.train) } else { None };
        let batches = batches(system, fresh.as_ref().unwrap_or(&examples), schedule, &mut rng);

        let Parameters { tensors: weights, device, backend } = system.parameters();
        let mode = Mode::training(schedule.precision, *backend);
        let total = batches.len() as u64;
        // Summed on the device, so that no step waits for the host.
        let mut loss_sum = Tensor::zeros([], (Kind::Double, *device));
        let mut done = 0;
        let outcome = for_each_loss(system, &batches, mode, |loss| {
            if let Err(error) =
                report(Event::Progress { stage: format!("epoch {number}"), done, total })
            {
                return ControlFlow::Break(error);
            }
            let epochs = (number - 1) as f64 + done as f64 / total as f64;
            let update = Update::of(schedule, state.optimiser.steps + 1, epochs);
            state.optimiser.step(weights, &loss, update);
            loss_sum += loss.detach();
            done += 1;
            ControlFlow::Continue(())
        });
        outcome.break_value().map_or(Ok(()), Err)?;
        state.optimiser.settle(weights, Update::of(schedule, state.optimiser.steps, number as f64));
        let train_loss = loss_sum.double_value(&[]) / total as f64;
        let validation_loss = mean_loss(system, &held_out, schedule);
        if !(train_loss + validation_loss).is_finite() {
            return Err(Error::Diverged(number));
        }
        let device = backend.to_string();
        let validation = validate(system, &data.validation)?;
        let accuracies: String = validation
            .iter()
            .map(|(task, score)| format!(", {task} {:.2}", score.percent()))
            .collect();
        let seconds = started.elapsed().as_secs_f64();
        let bf16 = mode.kind() == Kind::BFloat16;
        state.epochs.push(Epoch { train_loss, validation_loss, validation, device, bf16, seconds });

        let weights = &system.parameters().tensors;
        if best_epoch(&state.epochs, schedule) == number {
            state.best_weights = weights.copied();
        }
        state.save(&path, weights)?;
        report(Event::Note(format!(
            "epoch {number} in {seconds:.0} s: validation loss {validation_loss:.4}{accuracies}"
        )))?;
    }
    system.parameters().tensors.overwrite(&state.best_weights).at(&path)?;
    let best = best_epoch(&state.epochs, schedule);
    Ok(Training {
        best_epoch: Some(best),
        stopped_early: state.epochs.len() < schedule.max_epochs.get(),
        validation: state.epochs[best - 1].validation.clone(),
        withheld: validate_withheld(system, data)?,
        epochs: state.epochs,
        ..Training::default()
    })
}

/// The batches of one epoch, in their order.
pub fn batches<'a, T: Trainable>(
    system: &T,
    examples: &'a [T::Example],
    schedule: &Schedule,
    rng: &mut impl Rng,
) -> Vec<Vec<&'a T::Example>> {
    // A certain draw takes nothing from the generator.
    let mut order: Vec<_> =
        examples.iter().filter(|example| rng.random_bool(system.share(example))).collect();
    order.shuffle(rng);
    let mut batches = grouped::<T>(order, schedule);
    batches.shuffle(rng);
    batches
}

fn grouped<'a, T: Trainable>(
    mut examples: Vec<&'a T::Example>,
    schedule: &Schedule,
) -> Vec<Vec<&'a T::Example>> {
    examples.sort_by_key(|example| T::bucket(example));
    let mut batches = Vec::<Vec<_>>::new();
    let mut room = 0;
    for example in examples {
        if room == 0 {
            batches.push(Vec::new());
            room = schedule.batch_size.get();
        }
        room = room.saturating_sub(T::size(example));
        batches.last_mut().expect("one was started").push(example);
    }
    batches
}

fn mean_loss<T: Trainable>(system: &T, examples: &[T::Example], schedule: &Schedule) -> f64 {
    let _no_graph = tch::no_grad_guard();
    let size =
        |batch: &[&T::Example]| batch.iter().map(|example| T::size(example)).sum::<usize>() as f64;
    let batches = grouped::<T>(examples.iter().collect(), schedule);
    let losses = batches.iter().map(|batch| system.loss(batch, Mode::Evaluate));
    let losses = on_host::<f64>(&Tensor::stack(&Vec::from_iter(losses), 0));
    let sums = batches.iter().zip(losses).map(|(batch, loss)| loss * size(batch));
    sums.sum::<f64>() / size(&batches.concat())
}

/// The first of the best epochs, from 1; 0 before there is any.
fn best_epoch(epochs: &[Epoch], schedule: &Schedule) -> usize {
    let badness = |epoch: &Epoch| match schedule.select {
        Selection::Loss => epoch.validation_loss,
        Selection::Accuracy => -epoch.validation.values().copied().sum::<Accuracy>().percent(),
    };
    let numbered = (1..).zip(epochs.iter().map(badness));
    numbered.min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(number, _)| number)
}

fn is_over(epochs: &[Epoch], schedule: &Schedule) -> bool {
    epochs.len() >= schedule.max_epochs.get()
        || epochs.len() - best_epoch(epochs, schedule) >= schedule.patience.get()
}
