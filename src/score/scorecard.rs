//! A system's counts on a whole test set, and the figures of its splits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Accuracy, Spread};
use crate::corpus::Task;
use crate::dataset::{Manifest, Split};
use crate::metric::{ByMetric, Metric, MetricScore};

/// A system's accuracy on held-out sentences, in each task that it attempted.
pub type TextScores = BTreeMap<Task, Accuracy>;

/// A system's counts on one test text, under each metric that it attempted.
pub type MetricScores = ByMetric<MetricScore>;

/// A system's counts on a test set, by the name of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scorecard(pub BTreeMap<String, MetricScores>);

impl Scorecard {
    /// The counts on one text.
    pub fn text(&self, text: &str, metric: impl Into<Metric>) -> Option<MetricScore> {
        self.0.get(text)?.of(metric).copied()
    }

    /// Whether any text has a score under this metric.
    pub fn attempts(&self, metric: impl Into<Metric>) -> bool {
        let metric = metric.into();
        self.0.values().any(|scores| scores.contains_key(&metric))
    }

    /// Whether any text has the scores of a parser.
    pub fn scores_trees(&self) -> bool {
        self.0.values().flat_map(|scores| scores.keys()).any(|metric| metric.is_of_trees())
    }

    /// The split's official figure, in percent: the mean over its texts. None if one is missing.
    pub fn mean(&self, split: &Split, metric: impl Into<Metric>) -> Option<f64> {
        let figures = self.texts(split, metric.into()).map(|text| text.map(MetricScore::percent));
        Some(figures.sum::<Option<f64>>()? / split.texts.len() as f64)
    }

    /// The split's token-weighted counts. None if a text is missing.
    pub fn weighted(&self, split: &Split, metric: impl Into<Metric>) -> Option<MetricScore> {
        self.texts(split, metric.into()).sum()
    }

    /// The figure, in percent, for the split or the text with this name.
    pub fn on(&self, manifest: &Manifest, name: &str, metric: impl Into<Metric>) -> Option<f64> {
        match manifest.splits.iter().find(|split| split.name == name) {
            Some(split) => self.mean(split, metric),
            None => self.text(name, metric).map(MetricScore::percent),
        }
    }

    /// That figure over the runs of one system. None if one of them lacks it.
    pub fn over_runs<'a>(
        runs: impl IntoIterator<Item = &'a Self>,
        manifest: &Manifest,
        name: &str,
        metric: impl Into<Metric>,
    ) -> Option<Spread> {
        let metric = metric.into();
        let figures = runs.into_iter().map(|run| run.on(manifest, name, metric));
        Spread::of(&figures.collect::<Option<Vec<_>>>()?)
    }

    /// Explains each figure that the scorecard lacks, a line each.
    pub fn gaps(&self, manifest: &Manifest) -> Vec<String> {
        let mut metrics = manifest.metrics();
        // One parse gives all metrics of trees, so one line explains them all.
        metrics.dedup_by_key(|metric| metric.task());
        let (attempted, mut untried): (Vec<_>, Vec<_>) =
            metrics.into_iter().partition(|&metric| self.attempts(metric));
        untried.retain(|&metric| manifest.expects(metric));
        let mut gaps: Vec<_> = untried.into_iter().map(Metric::not_attempted).collect();
        for split in manifest.shown_splits() {
            for name in split.texts.iter().map(|text| &text.name) {
                let title = &split.title;
                if !self.0.contains_key(name) {
                    gaps.push(format!("{name} is missing, so {title} has no figure"));
                    continue;
                }
                let lacking = attempted.iter().filter(|&&metric| self.text(name, metric).is_none());
                gaps.extend(lacking.map(|metric| metric.task_name()).map(|task| {
                    format!("{name} is missing in the {task} task, so {title} has no {task} figure")
                }));
            }
        }
        gaps
    }

    fn texts(&self, split: &Split, metric: Metric) -> impl Iterator<Item = Option<MetricScore>> {
        split.texts.iter().map(move |text| self.text(&text.name, metric))
    }
}
