//! Does independent pieces of work on all cores.
//!
//! The threads last only as long as the call. A lasting pool would hang a Python program that forks.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::{panic, thread};

use crate::interrupt::Interrupt;

/// Each thread may hold a run's labels, some 20 MB, so a large machine does not get one for each core.
const MAX_THREADS: usize = 8;

/// How many cores this process may use.
pub(crate) fn cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// The results of `work` on each item, in the order of the items.
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    map_within(MAX_THREADS, items, work)
}

/// As [`map`], on at most `limit` threads.
pub(crate) fn map_within<T: Send, R: Send>(
    limit: usize,
    items: Vec<T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let threads = cores().get().min(MAX_THREADS).min(limit).min(items.len());
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("taking an item cannot panic").next();
    let drain =
        || Vec::from_iter(std::iter::from_fn(next).map(|(index, item)| (index, work(item))));
    let interrupt = Interrupt::watched();
    let mut results = thread::scope(|scope| {
        // The calling thread is one of them.
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(|| interrupt.run(drain))));
        let mut results = drain();
        for other in others {
            let outcome = other.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
            results.extend(outcome.unwrap_or_else(|stop| panic::resume_unwind(Box::new(stop))));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interrupt::{Interrupted, checkpoint};

    #[test]
    fn results_keep_the_order_of_the_items() {
        assert_eq!(map(Vec::from_iter(0..1000), |n| 2 * n), Vec::from_iter((0..2000).step_by(2)));
        assert_eq!(map_within(0, vec![1, 2], |n| n), [1, 2]);
        assert!(map(Vec::new(), |n: u8| n).is_empty());
    }

    #[test]
    fn an_interruption_stops_every_thread() {
        let interrupt = Interrupt::default();
        let endless = |_| {
            interrupt.request();
            loop {
                checkpoint();
            }
        };
        assert_eq!(interrupt.run(|| map::<_, ()>(vec![(); 4], endless)), Err(Interrupted));
    }
}
