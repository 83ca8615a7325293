//! Which metrics a task has, and a user's choice among them and among its splits.

use super::{BrokenTrees, Manifest, Split, Text, VALIDATION};
use crate::corpus::Task;
use crate::metric::{Formula, Metric, Subtypes, TreeMetric};

/// A user's changes to how a task is scored. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct MetricChoice {
    /// The metrics to show, in place of the manifest's.
    pub metrics: Vec<Metric>,
    /// The names of the splits to show, or [`VALIDATION`] to score on that in place of the test set.
    pub splits: Vec<String>,
    /// Whether each metric of trees gives way to its variants with subtypes.
    pub subtypes: bool,
    /// Whether a sentence whose heads form no tree counts as wrong, in place of refusing its file.
    pub allow_broken_trees: bool,
}

/// A choice that the task cannot honour.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum MetricChoiceError {
    #[error("{task} has no metric {metric}; its metrics are: {}", known.join(", "))]
    NotScored { task: String, metric: Metric, known: Vec<String> },
    #[error(
        "{flag} is for dependency trees, which {task} does not score; add `--manifest evalatin-2024`, `evalatin-2026` or a treebank"
    )]
    NoTrees { task: String, flag: &'static str },
    #[error("--subtypes changes none of the chosen metrics; leave it out")]
    UnusedSubtypes,
    #[error("{task} has no split {name:?}; its splits are: {}", known.join(", "))]
    UnknownSplit { task: String, name: String, known: Vec<String> },
    #[error("{0} has no training set, and so no validation split")]
    NoValidation(String),
    #[error(
        "the validation split is scored apart from the test set; give `--split validation` alone"
    )]
    ValidationAmongOthers,
}

impl Manifest {
    /// The metrics that tables show, in order.
    pub fn metrics(&self) -> Vec<Metric> {
        let of_labels = self.tasks.iter().copied().map(Metric::Label);
        let of_trees = self.parsing.iter().copied().map(Metric::Tree);
        self.chosen_metrics.clone().unwrap_or_else(|| of_labels.chain(of_trees).collect())
    }

    /// The splits that tables show, in order.
    pub fn shown_splits(&self) -> impl Iterator<Item = &Split> + Clone {
        let chosen = &self.chosen_splits;
        self.splits.iter().filter(|split| chosen.is_empty() || chosen.contains(&split.name))
    }

    /// The texts of the splits that tables show, split by split.
    pub fn shown_texts(&self) -> impl Iterator<Item = &Text> {
        self.shown_splits().flat_map(|split| &split.texts)
    }

    /// Whether a system that lacks a metric gets a dash and a note for it. On a treebank most
    /// systems are taggers, so its metrics of trees show only where a system has them.
    pub fn expects(&self, metric: Metric) -> bool {
        !metric.is_of_trees() || self.tasks.is_empty() || self.chosen_metrics.is_some()
    }

    /// Applies a user's choice. It changes no count of valid output, and so not the gold digest,
    /// unless it is of the validation split: that is another task, with its own name.
    pub fn choose(&mut self, choice: &MetricChoice) -> Result<(), MetricChoiceError> {
        let tree_flags =
            [(choice.subtypes, "--subtypes"), (choice.allow_broken_trees, "--allow-broken-trees")];
        if let Some((_, flag)) = tree_flags.into_iter().find(|&(is_given, _)| is_given)
            && self.parsing.is_empty()
        {
            return Err(MetricChoiceError::NoTrees { task: self.title.clone(), flag });
        }
        if let Some(&metric) = choice.metrics.iter().find(|&&metric| !self.can_score(metric)) {
            let known = Metric::all().filter(|&other| self.can_score(other));
            let known = known.map(|metric| metric.to_string()).collect();
            return Err(MetricChoiceError::NotScored { task: self.title.clone(), metric, known });
        }
        if choice.allow_broken_trees {
            self.scoring.broken_trees = BrokenTrees::Wrong;
        }
        if !choice.metrics.is_empty() {
            self.chosen_metrics = Some(in_order(choice.metrics.clone()));
        }
        if choice.subtypes {
            let metrics = self.metrics();
            if !metrics.iter().any(|&metric| with_subtypes(metric) != [metric; 2]) {
                return Err(MetricChoiceError::UnusedSubtypes);
            }
            self.chosen_metrics =
                Some(in_order(metrics.into_iter().flat_map(with_subtypes).collect()));
        }
        self.choose_splits(&choice.splits)
    }

    fn choose_splits(&mut self, names: &[String]) -> Result<(), MetricChoiceError> {
        let mut known = Vec::from_iter(self.splits.iter().map(|split| split.name.clone()));
        let task = self.title.clone();
        // A manifest's own split wins, even if it is called `validation`.
        match names.iter().find(|name| !known.contains(name)) {
            None => self.chosen_splits = names.to_vec(),
            Some(name) if name != VALIDATION => {
                known.extend((!self.training.is_empty()).then(|| VALIDATION.to_owned()));
                return Err(MetricChoiceError::UnknownSplit { task, name: name.clone(), known });
            }
            Some(_) if names.len() > 1 => return Err(MetricChoiceError::ValidationAmongOthers),
            Some(_) if self.training.is_empty() => {
                return Err(MetricChoiceError::NoValidation(task));
            }
            Some(_) => *self = self.validation_task(),
        }
        Ok(())
    }

    /// Whether the user asked for relations with their subtypes, and not without.
    pub fn shows_only_subtypes(&self) -> bool {
        let metrics = self.metrics();
        metrics.contains(&TreeMetric::LasSubtypes.into())
            && !metrics.contains(&TreeMetric::Las.into())
    }

    /// A parse gets the counts of every metric of trees, whichever of them the manifest shows.
    fn can_score(&self, metric: Metric) -> bool {
        metric.task().map_or(!self.parsing.is_empty(), |task| self.tasks.contains(&task))
    }

    /// Checks `tasks`, `parsing` and `scoring` against each other, and fills in what follows from them.
    pub(super) fn settle_scoring(&mut self) -> Result<(), String> {
        let scores_trees = !self.parsing.is_empty();
        let needs_features = self.tasks.contains(&Task::Feats) || scores_trees;
        let scoring = &mut self.scoring;
        if (self.tasks.is_empty() && !scores_trees) || !self.tasks.is_sorted_by(|a, b| a < b) {
            let all = Task::ALL.map(|task| task.to_string()).join(", ");
            return Err(format!("`tasks` needs one or more of these, in this order: {all}"));
        }
        if !needs_features && !scoring.features.is_empty() {
            return Err("`scoring.features` has no effect; add \"feats\" to `tasks`".into());
        }
        if let Some(form) = scoring.skipped_forms.iter().find(|it| **it != it.to_lowercase()) {
            return Err(format!("write {form:?} in `scoring.skipped_forms` in lower case"));
        }
        if !scores_trees && scoring.broken_trees != BrokenTrees::default() {
            return Err("`scoring.broken_trees` has no effect; list metrics in `parsing`".into());
        }
        if scores_trees {
            if !scoring.skipped_forms.is_empty() {
                return Err(
                    "a tree needs all its words; take out `scoring.skipped_forms` or `parsing`"
                        .into(),
                );
            }
            if !self.tasks.is_empty() && scoring.formula != Formula::F1 {
                return Err("trees are scored by F1; set `tasks = []` to score nothing else, or `scoring.metric = \"f1\"` to score labels beside them".into());
            }
            scoring.formula = Formula::F1;
            scoring.beside_trees = Some(self.tasks.clone());
            self.parsing = in_order(self.parsing.clone());
        }
        if needs_features {
            *scoring = scoring.clone().with_features();
        }
        Ok(())
    }
}

/// A metric's official and corrected variants with subtypes. Both are the metric itself if it has none.
fn with_subtypes(metric: Metric) -> [Metric; 2] {
    [Subtypes::Official, Subtypes::Corrected].map(|subtypes| match metric {
        Metric::Tree(metric) => metric.with(subtypes).into(),
        of_labels => of_labels,
    })
}

fn in_order<T: Ord>(mut metrics: Vec<T>) -> Vec<T> {
    metrics.sort();
    metrics.dedup();
    metrics
}
