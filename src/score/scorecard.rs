//! A system's counts on a whole test set, and the figures of its splits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Accuracy, Spread, TaskScore};
use crate::corpus::Task;
use crate::dataset::{Manifest, Split};

/// A system's accuracy on held-out sentences, in each task that it attempted.
pub type TextScores = BTreeMap<Task, Accuracy>;

/// A system's counts on one test text, in each task that it attempted.
pub type TaskScores = BTreeMap<Task, TaskScore>;

/// A system's counts on a test set, by the name of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scorecard(pub BTreeMap<String, TaskScores>);

impl Scorecard {
    /// The counts on one text.
    pub fn text(&self, text: &str, task: Task) -> Option<TaskScore> {
        self.0.get(text)?.get(&task).copied()
    }

    /// Whether any text has a score in this task.
    pub fn attempts(&self, task: Task) -> bool {
        self.0.values().any(|scores| scores.contains_key(&task))
    }

    /// The split's official figure, in percent: the mean over its texts. None if one is missing.
    pub fn mean(&self, split: &Split, task: Task) -> Option<f64> {
        let sum: Option<f64> =
            self.texts(split, task).map(|text| text.map(TaskScore::percent)).sum();
        Some(sum? / split.texts.len() as f64)
    }

    /// The split's token-weighted counts. None if a text is missing.
    pub fn weighted(&self, split: &Split, task: Task) -> Option<TaskScore> {
        self.texts(split, task).sum()
    }

    /// The figure, in percent, for the split or the text with this name.
    pub fn on(&self, manifest: &Manifest, name: &str, task: Task) -> Option<f64> {
        match manifest.splits.iter().find(|split| split.name == name) {
            Some(split) => self.mean(split, task),
            None => self.text(name, task).map(TaskScore::percent),
        }
    }

    /// That figure over the runs of one system. None if one of them lacks it.
    pub fn over_runs<'a>(
        runs: impl IntoIterator<Item = &'a Self>,
        manifest: &Manifest,
        name: &str,
        task: Task,
    ) -> Option<Spread> {
        let figures = runs.into_iter().map(|run| run.on(manifest, name, task));
        Spread::of(&figures.collect::<Option<Vec<_>>>()?)
    }

    /// Explains each figure that the scorecard lacks, a line each.
    pub fn gaps(&self, manifest: &Manifest) -> Vec<String> {
        let (attempted, untried): (Vec<_>, Vec<_>) =
            manifest.tasks.iter().partition(|&&task| self.attempts(task));
        let mut gaps: Vec<_> = untried.into_iter().map(Task::not_attempted).collect();
        for split in &manifest.splits {
            for name in split.texts.iter().map(|text| &text.name) {
                let title = &split.title;
                if !self.0.contains_key(name) {
                    gaps.push(format!("{name} is missing, so {title} has no figure"));
                    continue;
                }
                let lacking = attempted.iter().filter(|&&task| self.text(name, task).is_none());
                gaps.extend(lacking.map(|task| {
                    format!("{name} is missing in the {task} task, so {title} has no {task} figure")
                }));
            }
        }
        gaps
    }

    fn texts(&self, split: &Split, task: Task) -> impl Iterator<Item = Option<TaskScore>> {
        split.texts.iter().map(move |text| self.text(&text.name, task))
    }
}
