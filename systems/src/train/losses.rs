//! The losses of an epoch's batches, one after another.

use std::ops::ControlFlow;
use std::sync::mpsc::sync_channel;
use std::thread;

use evalatin::runtime::Backend;
use tch::Tensor;

use super::Trainable;
use crate::nn::Mode;

/// So many batches wait for their turn.
const AHEAD: usize = 2;

/// Hands `step` the loss of each batch, until it breaks. For a GPU, another thread makes the next
/// batches meanwhile. A job on a CPU has just one core.
pub fn for_each_loss<T: Trainable, B>(
    system: &T,
    batches: &[Vec<&T::Example>],
    mode: Mode,
    mut step: impl FnMut(Tensor) -> ControlFlow<B>,
) -> ControlFlow<B> {
    if system.parameters().backend == Backend::Cpu {
        return batches.iter().try_for_each(|examples| step(system.loss(examples, mode)));
    }
    let seeds = Vec::from_iter(batches.iter().map(|_| system.seeds(mode)));
    let batcher = &system.batcher();
    thread::scope(|scope| {
        let (made, ready) = sync_channel(AHEAD);
        scope.spawn(move || {
            let mut all = batches.iter().zip(seeds);
            // It fails once `step` has broken off.
            let _ = all.try_for_each(|(examples, seeds)| {
                made.send(batcher(examples, &seeds)).map_err(drop)
            });
        });
        ready.into_iter().try_for_each(|batch| step(system.batch_loss(&batch, mode)))
    })
}
