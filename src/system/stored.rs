use std::num::NonZeroUsize;

use super::{System, SystemError};
use crate::corpus::{BlindText, Task};
use crate::submission::Predictions;

/// Replays a finished run. It knows only the texts that it was run on.
#[derive(Clone, Debug)]
pub struct Stored<'a> {
    /// The tasks that it attempted.
    pub tasks: Vec<Task>,
    /// The texts.
    pub texts: &'a [BlindText],
    /// Its predictions for each.
    pub predictions: &'a [Predictions],
}

#[derive(Debug, thiserror::Error)]
#[error("the run holds no predictions for this text")]
struct OtherText;

impl System for Stored<'_> {
    fn tasks(&self) -> Vec<Task> {
        self.tasks.clone()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let known = self.texts.iter().zip(self.predictions).find(|(known, _)| *known == text);
        let (_, predictions) = known.ok_or_else(|| SystemError::failed(OtherText))?;
        Ok(predictions.clone().truncated(n_best))
    }
}
