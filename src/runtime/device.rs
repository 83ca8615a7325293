//! The choice of a device, and the sharing of GPUs between jobs.

use std::collections::BTreeMap;
use std::ops::Range;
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
}

impl FromStr for DeviceChoice {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "auto" => Some(Self::Auto),
            "cpu" => Some(Self::Cpu),
            "cuda" => Some(Self::Cuda(0)),
            _ => name.strip_prefix("cuda:").and_then(|index| index.parse().ok()).map(Self::Cuda),
        }
        .ok_or("expected auto, cpu, cuda or cuda:N")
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
    pub(super) fn new(indices: Range<usize>) -> Self {
        Self(Mutex::new(indices.map(|index| (index, 0)).collect()))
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
