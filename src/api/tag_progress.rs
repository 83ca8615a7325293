//! Shows how far the tagging of some files has got.

use std::time::{Duration, Instant};

use indicatif::HumanCount;

use crate::progress::{Bar, Progress};
use crate::tag::Event;

/// Work that ends sooner shows no bar, which would only flicker.
const DELAY: Duration = Duration::from_secs(1);

pub(super) struct TagProgress<'a> {
    progress: &'a Progress,
    bar: Option<Bar<'a>>,
    started: Instant,
    /// The size of each input in bytes, where that is known.
    sizes: Vec<Option<u64>>,
    /// Their sum, if all are known.
    total_bytes: Option<u64>,
    /// How many inputs have ended.
    ended: usize,
    ended_bytes: u64,
}

impl<'a> TagProgress<'a> {
    pub(super) fn new(progress: &'a Progress, sizes: Vec<Option<u64>>) -> Self {
        let total_bytes = sizes.iter().copied().sum();
        let started = Instant::now();
        Self { progress, bar: None, started, sizes, total_bytes, ended: 0, ended_bytes: 0 }
    }

    pub(super) fn update(&mut self, event: &Event) {
        let current_size = self.sizes.get(self.ended).copied().flatten().unwrap_or(0);
        match *event {
            Event::Ended(_) => {
                self.ended += 1;
                self.ended_bytes += current_size;
            }
            Event::Advanced { .. } if self.started.elapsed() < DELAY => {}
            Event::Advanced { tokens, position } => {
                let mut stage = format!("{} tokens", HumanCount(tokens));
                if self.sizes.len() > 1 {
                    stage += &format!(", {} of {} files", self.ended, self.sizes.len());
                }
                let bar = self.bar.get_or_insert_with(|| self.progress.bar("tagging"));
                match self.total_bytes {
                    Some(total) => {
                        bar.set(&stage, self.ended_bytes + position.min(current_size), total);
                    }
                    None => bar.set_without_total(&stage),
                }
            }
        }
    }
}
