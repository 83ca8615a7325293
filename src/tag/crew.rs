//! Labels batches of sentences on a thread for each system, and gives them back in their order.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::Scope;

use super::unit::Unit;
use crate::system::{System, SystemError};

/// A thread has one batch to work on and one waiting, so that it need not wait for the reader.
const BATCHES_PER_THREAD: usize = 2;

pub(super) type Worker<'a> = &'a mut (dyn System + Send);
pub(super) type Job<'a> =
    &'a (dyn Fn(&mut dyn System, &mut [Unit]) -> Result<(), SystemError> + Sync);
type Outcome = Result<Vec<Unit>, SystemError>;

pub(super) enum Crew<'a> {
    /// One system works on the caller's thread.
    Alone(Worker<'a>, Job<'a>),
    Threads {
        /// Each thread takes the next batch when it is free.
        batches: Sender<(Vec<Unit>, Sender<Outcome>)>,
        pending: VecDeque<Receiver<Outcome>>,
        most_pending: usize,
    },
}

impl<'a> Crew<'a> {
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
        let (batches, queue) = channel::<(Vec<Unit>, Sender<Outcome>)>();
        let queue = Arc::new(Mutex::new(queue));
        for system in systems {
            let queue = Arc::clone(&queue);
            let next = move || queue.lock().ok()?.recv().ok();
            scope.spawn(move || {
                while let Some((mut units, answer)) = next() {
                    // Nobody waits for it once the output has failed.
                    let _ = answer.send(job(system, &mut units).map(|()| units));
                }
            });
        }
        Self::Threads { batches, pending: VecDeque::new(), most_pending }
    }

    /// Takes a batch, and returns the oldest if enough are under way.
    pub(super) fn give(&mut self, mut units: Vec<Unit>) -> Option<Outcome> {
        match self {
            Self::Alone(system, job) => Some(job(*system, &mut units).map(|()| units)),
            Self::Threads { batches, pending, most_pending } => {
                let (answer, outcome) = channel();
                batches.send((units, answer)).expect("the threads outlive the crew");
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
