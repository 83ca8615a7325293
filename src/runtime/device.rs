//! The choice of a device, and the sharing of GPUs between jobs.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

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
    /// Our own kernels, which do as little arithmetic as they can.
    Cpu,
    /// libtorch's kernels, as few as can be, on the GPU with this index.
    Cuda(usize),
    /// The same calls on the CPU. It is slower, and serves to test them.
    Emulated,
}

impl Backend {
    /// How many times a core's batch it labels at once. A GPU takes as long for a small one.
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

/// Some GPUs, each with the number of our jobs on it.
#[derive(Debug)]
pub(super) struct Cards(Mutex<BTreeMap<usize, usize>>);

/// A job's place on a GPU, until it is dropped.
#[derive(Debug)]
pub(super) struct Card<'a> {
    pub(super) index: usize,
    cards: &'a Cards,
}

impl Cards {
    pub(super) fn new(indices: impl IntoIterator<Item = usize>) -> Self {
        Self(Mutex::new(indices.into_iter().map(|index| (index, 0)).collect()))
    }

    pub(super) fn least_busy(&self) -> Option<Card<'_>> {
        let mut jobs = self.0.lock().expect("counting does not panic");
        let (&index, count) = jobs.iter_mut().min_by_key(|(_, count)| **count)?;
        *count += 1;
        Some(Card { index, cards: self })
    }
}

impl Drop for Card<'_> {
    fn drop(&mut self) {
        let mut jobs = self.cards.0.lock().expect("counting does not panic");
        jobs.entry(self.index).and_modify(|count| *count -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_spread_over_the_cards_and_take_the_place_of_one_that_ended() {
        let cards = Cards::new(0..2);
        let [first, second, third] = [(); 3].map(|()| cards.least_busy().unwrap());
        assert_eq!([first.index, second.index, third.index], [0, 1, 0]);
        drop((first, third));
        assert_eq!(cards.least_busy().unwrap().index, 0);
        assert!(Cards::new(0..0).least_busy().is_none());
    }
}
