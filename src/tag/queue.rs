//! Gathers sentences into batches, has the pool label them, and delivers them in their order.

use std::collections::VecDeque;
use std::io::Write;
use std::mem;

use super::delivery::{Boundary, Delivery};
use super::pool::WorkerPool;
use super::sentence::InputSentence;
use super::{InputOutcome, TagError};

pub(super) struct BatchQueue<'a, 'pool, W> {
    pool: WorkerPool<'pool>,
    delivery: Delivery<'a, W>,
    /// The sentences that have not gone to the pool yet.
    batch: Vec<InputSentence>,
    /// How many lines those sentences have.
    lines: usize,
    /// A batch goes to the pool when it has this many lines.
    batch_lines: usize,
    /// The boundaries that have not been delivered, each with the number of sentences before it.
    boundaries: VecDeque<(u64, Boundary)>,
    added: u64,
    delivered: u64,
}

impl<'a, 'pool, W: Write> BatchQueue<'a, 'pool, W> {
    pub(super) fn new(
        pool: WorkerPool<'pool>,
        delivery: Delivery<'a, W>,
        batch_lines: usize,
    ) -> Self {
        let boundaries = VecDeque::new();
        let batch = Vec::new();
        Self { pool, delivery, batch, lines: 0, batch_lines, boundaries, added: 0, delivered: 0 }
    }

    /// Adds a sentence. It fails if the input that is being read cannot be written any further.
    pub(super) fn add(&mut self, sentence: InputSentence) -> Result<(), TagError> {
        self.added += 1;
        self.lines += sentence.source.lines();
        self.batch.push(sentence);
        if self.lines >= self.batch_lines {
            self.end_batch()?;
        }
        // While a boundary is waiting, the delivery is still at an earlier input.
        let failure = if self.boundaries.is_empty() { self.delivery.take_failure() } else { None };
        failure.map_or(Ok(()), Err)
    }

    pub(super) fn mark(&mut self, boundary: Boundary) -> Result<(), TagError> {
        self.boundaries.push_back((self.added, boundary));
        self.deliver_boundaries()
    }

    /// Hands the sentences that have been added to the pool, however few they are.
    pub(super) fn end_batch(&mut self) -> Result<(), TagError> {
        self.lines = 0;
        if self.batch.is_empty() {
            return Ok(());
        }
        let labelled = self.pool.submit(mem::take(&mut self.batch));
        labelled.map_or(Ok(()), |batch| self.deliver(batch?))
    }

    /// Waits until all is delivered.
    pub(super) fn finish(mut self) -> Result<Vec<InputOutcome>, TagError> {
        self.end_batch()?;
        while let Some(batch) = self.pool.oldest() {
            self.deliver(batch?)?;
        }
        Ok(self.delivery.outcomes)
    }

    fn deliver(&mut self, batch: Vec<InputSentence>) -> Result<(), TagError> {
        for sentence in batch {
            self.delivery.write(sentence)?;
            self.delivered += 1;
            self.deliver_boundaries()?;
        }
        self.delivery.flush()
    }

    /// Delivers the boundaries that no undelivered sentence stands before.
    fn deliver_boundaries(&mut self) -> Result<(), TagError> {
        while let Some((_, boundary)) =
            self.boundaries.pop_front_if(|(before, _)| *before == self.delivered)
        {
            self.delivery.pass(boundary)?;
        }
        Ok(())
    }
}
