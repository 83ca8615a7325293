//! Chooses the size of job arrays. A cluster's limits show only when `sbatch` refuses an array, so the
//! size is halved after each refusal. If even one job is refused, submission waits for jobs to end.

use super::SlurmError;
use super::queue::{Limit, Queue};
use crate::progress::Progress;

/// Slurm's default `MaxArraySize` allows no more.
const MAX_ARRAY: usize = 1000;

/// What the cluster's refusals have shown about its limits so far.
pub(super) struct ArraySizer {
    /// The largest size that has not been refused for exceeding `MaxArraySize`.
    largest: usize,
    /// The size to try next.
    size: usize,
    /// The queue's length after a single job was refused, while that job is being tried once more.
    queued: Option<Queued>,
}

#[derive(Clone, Copy)]
struct Queued {
    own: usize,
    all: usize,
}

impl ArraySizer {
    pub(super) fn new() -> Self {
        Self { largest: MAX_ARRAY, size: MAX_ARRAY, queued: None }
    }

    /// How many of `left` jobs the next array should have.
    pub(super) fn next_size(&self, left: usize) -> usize {
        self.size.min(left)
    }

    pub(super) fn accepted(&mut self) {
        self.queued = None;
    }

    /// Prepares another try after an array of `size` was refused, or fails if none could pass.
    pub(super) fn refused(
        &mut self,
        size: usize,
        error: SlurmError,
        queue: &Queue,
        progress: &Progress,
    ) -> Result<(), SlurmError> {
        let Some(limit) = Limit::of(&error) else { return Err(error) };
        if size > 1 {
            self.size = size / 2;
            if limit == Limit::ArraySize {
                self.largest = self.size;
            }
            return Ok(());
        }
        if limit == Limit::ArraySize {
            return Err(error);
        }
        // Jobs may have ended since the refusal, so the queue is counted and the job tried once more.
        let Some(Queued { own, all }) = self.queued.take() else {
            self.queued = Some(Queued { own: queue.own_jobs()?.len(), all: queue.count_all()? });
            self.size = 1;
            return Ok(());
        };
        if own > 0 {
            progress.say("Slurm takes no more jobs for now; the rest follow as these end");
            // Half of them keep the nodes busy, and the other half leave room for a large array.
            queue.wait_for_own(own / 2)?;
        } else if all > 0 && limit == Limit::SubmittedJobs {
            progress.say("Slurm takes no more jobs for now; waiting for your other jobs");
            queue.wait_for_all(all - 1)?;
        } else {
            return Err(error);
        }
        self.size = self.largest;
        Ok(())
    }
}
