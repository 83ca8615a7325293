//! The choice of a device, and the sharing of GPUs between jobs.

use std::fmt;
use std::str::FromStr;
use std::sync::{Condvar, Mutex};

use serde::{Deserialize, Serialize};

use super::protocol::Gpu;

/// Where networks should run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeviceChoice {
    /// The least busy GPU if there are any, or else the CPU.
    Auto,
    /// The CPU.
    Cpu,
    /// The GPU with this index; its absence is an error.
    Cuda(usize),
    /// The CPU, with the code that a GPU runs.
    Emulated,
}

/// Where a job's network runs, and so by which code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Backend {
    /// Our own CPU kernels, which minimise the amount of arithmetic.
    Cpu,
    /// libtorch's kernels on the GPU with this index. This code minimises the number of launches.
    Cuda(usize),
    /// The same calls on the CPU. It is slower, and serves to test them.
    Emulated,
}

impl Backend {
    /// The size of a prediction batch, as a multiple of the size on a CPU. A GPU takes as long for a
    /// small batch as for a large one.
    pub fn breadth(self) -> usize {
        if self == Self::Cpu { 1 } else { 16 }
    }
}

/// How records name it.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("cpu"),
            Self::Cuda(index) => write!(f, "cuda:{index}"),
            Self::Emulated => f.write_str("emulated"),
        }
    }
}

impl FromStr for DeviceChoice {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "auto" => Some(Self::Auto),
            "cpu" => Some(Self::Cpu),
            "emulated" => Some(Self::Emulated),
            "cuda" => Some(Self::Cuda(0)),
            _ => name.strip_prefix("cuda:").and_then(|index| index.parse().ok()).map(Self::Cuda),
        }
        .ok_or("expected auto, cpu, cuda, cuda:N or emulated")
    }
}

/// Some GPUs, which our jobs share.
#[derive(Debug)]
pub(super) struct GpuPool {
    gpus: Vec<Gpu>,
    /// The number of our jobs on each.
    jobs: Mutex<Vec<usize>>,
    job_ended: Condvar,
}

/// A job's slot on a GPU. Dropping it frees the slot.
#[derive(Debug)]
pub(super) struct GpuSlot<'a> {
    position: usize,
    cards: &'a GpuPool,
}

impl GpuPool {
    pub(super) fn new(gpus: Vec<Gpu>) -> Self {
        Self { jobs: Mutex::new(vec![0; gpus.len()]), gpus, job_ended: Condvar::new() }
    }

    /// A place on the card with the fewest jobs, or none if there are no cards. While all are full,
    /// it waits for a job to end.
    pub(super) fn least_busy(&self) -> Option<GpuSlot<'_>> {
        let freest = |jobs: &[usize]| {
            let free = (0..jobs.len()).filter(|&card| jobs[card] < self.gpus[card].jobs.get());
            free.min_by_key(|&card| jobs[card])
        };
        let jobs = self.jobs.lock().expect("counting does not panic");
        let jobs =
            self.job_ended.wait_while(jobs, |jobs| !jobs.is_empty() && freest(jobs).is_none());
        let mut jobs = jobs.expect("counting does not panic");
        let position = freest(&jobs)?;
        jobs[position] += 1;
        Some(GpuSlot { position, cards: self })
    }
}

impl GpuSlot<'_> {
    pub(super) fn index(&self) -> usize {
        self.cards.gpus[self.position].index
    }
}

impl Drop for GpuSlot<'_> {
    fn drop(&mut self) {
        self.cards.jobs.lock().expect("counting does not panic")[self.position] -= 1;
        self.cards.job_ended.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::thread;

    use super::*;

    fn cards(count: usize, jobs: usize) -> GpuPool {
        GpuPool::new(
            (0..count).map(|index| Gpu { index, jobs: jobs.try_into().unwrap() }).collect(),
        )
    }

    #[test]
    fn jobs_spread_over_the_cards_and_take_the_place_of_one_that_ended() {
        let cards = cards(2, 2);
        let [first, second, third] = [(); 3].map(|()| cards.least_busy().unwrap());
        assert_eq!([first.index(), second.index(), third.index()], [0, 1, 0]);
        drop((first, third));
        assert_eq!(cards.least_busy().unwrap().index(), 0);
        assert!(GpuPool::new(Vec::new()).least_busy().is_none());
    }

    #[test]
    fn a_card_never_has_more_jobs_than_it_takes() {
        let cards = cards(1, 1);
        let running = AtomicUsize::new(0);
        let job = || {
            let _card = cards.least_busy().unwrap();
            assert_eq!(running.fetch_add(1, Ordering::SeqCst), 0);
            thread::yield_now();
            running.fetch_sub(1, Ordering::SeqCst);
        };
        thread::scope(|scope| (0..64).for_each(|_| drop(scope.spawn(job))));
    }
}
