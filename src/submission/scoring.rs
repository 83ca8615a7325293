//! Scores predictions that are held as labels, and not as files.

use std::collections::BTreeSet;

use super::{Parses, Predictions, StoreError, Submission, TextRecord};
use crate::corpus::{BLANK, ByTask, Document, Task, features};
use crate::dataset::{DataError, Dataset, Scoring};
use crate::score::{ExtraWords, MetricScores, ScoreError, Scorecard, check_annotated};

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

/// Scores the predictions for each of some test texts, and the parses of those that have one.
pub fn score_predictions(
    dataset: &Dataset,
    texts: &[TextRecord],
    predictions: &[Predictions],
    parses: &Parses,
) -> Result<Scorecard, ScoringError> {
    let mut scorecard = Scorecard::default();
    for (stored, predictions) in texts.iter().zip(predictions) {
        let Some(text) = dataset.manifest.texts().find(|text| text.name == stored.name) else {
            continue;
        };
        let gold = dataset.gold(text)?;
        let scoring = &dataset.manifest.scoring;
        let mut scores = predictions.score(&gold, stored.extra_words.as_ref(), scoring)?;
        scores
            .extend(parses.score(&text.name, &gold, scoring)?.into_iter().flat_map(|it| it.scores));
        scorecard.0.insert(text.name.clone(), scores);
    }
    Ok(scorecard)
}

impl Predictions {
    /// Their counts on a gold text. They are those that the scorer gives the files that they came
    /// from; `import` refuses files for which that would not hold.
    pub fn score(
        &self,
        gold: &Document,
        extra_words: Option<&ExtraWords>,
        scoring: &Scoring,
    ) -> Result<MetricScores, ScoreError> {
        check_annotated(gold, scoring)?;
        let is_kept = (!scoring.skipped_forms.is_empty()).then(|| scoring.kept_words(gold));
        let kept =
            (0..gold.words().len()).filter(|&word| is_kept.as_ref().is_none_or(|kept| kept[word]));
        let mut total = 0_u64;
        let mut correct = ByTask::<u64>::default();
        let mut is_attempted = ByTask::<bool>::default();
        for word in kept {
            total += 1;
            let expected = gold.word(word);
            let Some(best) = self.0.get(word).and_then(|hypotheses| hypotheses.first()) else {
                continue;
            };
            for &task in scoring.tasks() {
                let given = best.label(task);
                let is_right =
                    best.is_aligned_in(task) && scoring.accepts(task, expected.label(task), given);
                correct[task] += u64::from(is_right);
                is_attempted[task] |= given != BLANK;
            }
        }
        // Stored tags are always UD's. The count comes first, since it spares most runs two passes.
        is_attempted[Task::Pos] &= 2 * correct[Task::Pos] >= total || !gold.has_other_tagset();
        let score = |task| {
            let extra = extra_words.map_or(0, |extra| extra.total(task));
            (task, scoring.formula.score(correct[task], total, total.saturating_add_signed(extra)))
        };
        let tasks = scoring.tasks().iter().copied();
        Ok(tasks.filter(|&task| is_attempted[task] && gold.has_labels(task)).map(score).collect())
    }
}

impl Submission {
    /// Brings the record's counts up to date with a corrected gold, in memory only, and tells whether
    /// it could. It cannot if the texts now have other words than those that were labelled, or if
    /// a feature counts that the run does not hold.
    pub fn rescore_record(&mut self, dataset: &Dataset) -> Result<bool, ScoringError> {
        let mut texts = Vec::new();
        for text in dataset.manifest.texts() {
            if let Some(stored) = self.record.texts.iter().find(|stored| stored.name == text.name) {
                let gold = dataset.gold(text)?;
                if stored.forms != gold.blind().digest() {
                    return Ok(false);
                }
                texts.push(gold);
            }
        }
        if texts.is_empty() || self.lacks_a_counted_feature(&texts, &dataset.manifest.scoring)? {
            return Ok(false);
        }
        let draws = (0..self.record.draws.len()).map(|draw| self.rescore(draw, dataset));
        self.record.draws = draws.collect::<Result<_, _>>()?;
        self.record.gold = dataset.manifest.gold_digest().map_err(DataError::from)?;
        Ok(true)
    }

    /// A run keeps only the features that counted when it was stored. If the gold has one that the
    /// run never gives, the task may have added it since, and the run's new score would be too low.
    fn lacks_a_counted_feature(
        &self,
        gold: &[Document],
        scoring: &Scoring,
    ) -> Result<bool, StoreError> {
        if !self.record.scorecard().attempts(Task::Feats) {
            return Ok(false);
        }
        let predictions =
            self.predictions_for(0, &Vec::from_iter(gold.iter().map(Document::blind)))?;
        let hypotheses = predictions.iter().flat_map(|text| text.0.iter().flatten());
        let given = feature_names(hypotheses.map(|hypothesis| hypothesis.label(Task::Feats)));
        let expected = feature_names(gold.iter().flat_map(|text| text.labels(Task::Feats)));
        Ok(scoring
            .features
            .iter()
            .any(|name| expected.contains(&**name) && !given.contains(&**name)))
    }

    /// Counts one draw, from 0, anew from its predictions and the gold files.
    pub fn rescore(&self, draw: usize, dataset: &Dataset) -> Result<Scorecard, ScoringError> {
        let mut texts = Vec::new();
        let mut blind = Vec::new();
        for text in dataset.manifest.texts() {
            if let Some(stored) = self.record.texts.iter().find(|stored| stored.name == text.name) {
                texts.push(stored.clone());
                blind.push(dataset.blind(text)?.blind());
            }
        }
        score_predictions(dataset, &texts, &self.predictions_for(draw, &blind)?, &self.parses()?)
    }
}

fn feature_names<'a>(labels: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    labels.flat_map(features::items).map(|item| features::split(item).0).collect()
}
