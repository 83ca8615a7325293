//! Labels batches of sentences with one thread for each system, and returns them in their order.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::Scope;

use super::sentence::InputSentence;
use crate::system::{System, SystemError};

/// A thread has one batch to work on and one waiting, so that it need not wait for the reader.
const BATCHES_PER_THREAD: usize = 2;

pub(super) type Worker<'a> = &'a mut (dyn System + Send);
pub(super) type Job<'a> =
    &'a (dyn Fn(&mut dyn System, &mut [InputSentence]) -> Result<(), SystemError> + Sync);
type Outcome = Result<Vec<InputSentence>, SystemError>;

pub(super) enum WorkerPool<'a> {
    /// One system works on the caller's thread.
    Alone(Worker<'a>, Job<'a>),
    Threads {
        /// Each thread takes the next batch when it is free.
        batches: Sender<(Vec<InputSentence>, Sender<Outcome>)>,
        pending: VecDeque<Receiver<Outcome>>,
        most_pending: usize,
    },
}

impl<'a> WorkerPool<'a> {
    /// Its threads end when it is dropped.
    pub(super) fn new<'env: 'a>(
        mut systems: Vec<Worker<'env>>,
        job: Job<'env>,
        scope: &'a Scope<'a, 'env>,
    ) -> Self {
        if systems.len() == 1 {
            return Self::Alone(systems.remove(0), job);
        }
        let most_pending = BATCHES_PER_THREAD * systems.len();
        let (batches, queue) = channel::<(Vec<InputSentence>, Sender<Outcome>)>();
        let queue = Arc::new(Mutex::new(queue));
        for system in systems {
            let queue = Arc::clone(&queue);
            let next = move || queue.lock().ok()?.recv().ok();
            scope.spawn(move || {
                while let Some((mut sentences, answer)) = next() {
                    // Sending fails only if the output has failed, and nobody waits for the batch.
                    let _ = answer.send(job(system, &mut sentences).map(|()| sentences));
                }
            });
        }
        Self::Threads { batches, pending: VecDeque::new(), most_pending }
    }

    /// Queues a batch. If the queue is then full, waits for the oldest batch and returns it.
    pub(super) fn submit(&mut self, mut sentences: Vec<InputSentence>) -> Option<Outcome> {
        match self {
            Self::Alone(system, job) => Some(job(*system, &mut sentences).map(|()| sentences)),
            Self::Threads { batches, pending, most_pending } => {
                let (answer, outcome) = channel();
                batches.send((sentences, answer)).expect("the threads outlive the pool");
                pending.push_back(outcome);
                if pending.len() > *most_pending { self.oldest() } else { None }
            }
        }
    }

    /// Waits for the oldest batch that is under way.
    pub(super) fn oldest(&mut self) -> Option<Outcome> {
        let Self::Threads { pending, .. } = self else { return None };
        Some(pending.pop_front()?.recv().expect("a thread answers unless it has panicked"))
    }
}
