use std::num::NonZeroUsize;

use super::{System, SystemError};
use crate::corpus::{BlindText, Task};
use crate::submission::{Predictions, Submission};

/// Replays one draw of a stored submission. It knows only the texts that it was run on.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    /// The submission.
    pub submission: &'a Submission,
    /// The draw, from 0.
    pub draw: usize,
}

impl System for Stored<'_> {
    fn tasks(&self) -> Vec<Task> {
        self.submission.record.tasks()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let predictions = self.submission.predictions(self.draw, text);
        Ok(predictions.map_err(SystemError::failed)?.truncated(n_best))
    }
}
