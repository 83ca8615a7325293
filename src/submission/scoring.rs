//! Scores predictions that are held as labels, and not as files.

use super::{Predictions, StoreError, Submission};
use crate::dataset::{DataError, Dataset, Text};
use crate::score::{ScoreError, Scorecard, evaluate_with};

/// Predictions that could not be scored.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ScoringError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Score(#[from] ScoreError),
}

/// Scores the predictions for each of some test texts.
///
/// The labels go through the same scorer as any file, so stored and exported runs get equal counts.
pub fn score_predictions<'a>(
    dataset: &Dataset,
    texts: impl Iterator<Item = &'a Text>,
    predictions: &[Predictions],
) -> Result<Scorecard, ScoringError> {
    let mut scorecard = Scorecard::default();
    for (text, predictions) in texts.zip(predictions) {
        let labelled = predictions.fill_in(&dataset.blind(text)?);
        let evaluation = evaluate_with(&dataset.gold(text)?, &labelled, &dataset.manifest.scoring)?;
        scorecard.0.insert(text.name.clone(), evaluation.scores);
    }
    Ok(scorecard)
}

impl Submission {
    /// Counts one draw, from 0, anew from its predictions and the gold files.
    pub fn rescore(&self, draw: usize, dataset: &Dataset) -> Result<Scorecard, ScoringError> {
        let texts = || dataset.manifest.texts().filter(|text| self.record.has_text(&text.name));
        let blind = texts().map(|text| Ok(dataset.blind(text)?.blind()));
        let predictions =
            self.predictions_for(draw, &blind.collect::<Result<Vec<_>, DataError>>()?)?;
        score_predictions(dataset, texts(), &predictions)
    }
}
