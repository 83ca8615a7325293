use super::{Predictions, StoreError, Submission};
use crate::corpus::BlindText;
use crate::score::{ScoreError, Scorecard, evaluate};
use crate::task::{DataError, Dataset, Text};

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

/// Scores what `predictions` gives for each of some test texts, which it gets with its position.
///
/// The labels go through the same scorer as any file, so stored and exported runs get equal counts.
pub fn score_predictions<'a>(
    dataset: &Dataset,
    texts: impl Iterator<Item = &'a Text>,
    mut predictions: impl FnMut(usize, &BlindText) -> Result<Predictions, StoreError>,
) -> Result<Scorecard, ScoringError> {
    let mut scorecard = Scorecard::default();
    for (position, text) in texts.enumerate() {
        let blind = dataset.blind(text)?;
        let labelled = predictions(position, &blind.blind())?.fill_in(&blind);
        scorecard.0.insert(text.name.clone(), evaluate(&dataset.gold(text)?, &labelled)?.scores);
    }
    Ok(scorecard)
}

impl Submission {
    /// Counts one draw, from 0, anew from its predictions and the gold files.
    pub fn rescore(&self, draw: usize, dataset: &Dataset) -> Result<Scorecard, ScoringError> {
        let texts = dataset.manifest.texts().filter(|text| self.record.has_text(&text.name));
        score_predictions(dataset, texts, |_, text| self.predictions(draw, text))
    }
}
