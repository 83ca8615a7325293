use super::Cell;
use super::table::capitalised;
use crate::corpus::Task;
use crate::score::TextScores;

/// A column of accuracies for each of some tasks.
pub(super) struct TaskColumns(Vec<Task>);

impl TaskColumns {
    /// The basic tasks, whose columns scripts count on, and any other that these scores have.
    pub(super) fn of<'a>(scores: impl IntoIterator<Item = &'a TextScores>) -> Self {
        let mut tasks = Task::BASIC.to_vec();
        tasks.extend(scores.into_iter().flat_map(TextScores::keys));
        tasks.sort();
        tasks.dedup();
        Self(tasks)
    }

    /// The tasks.
    pub(super) fn tasks(&self) -> &[Task] {
        &self.0
    }

    /// A table's headings: those `before`, each task's title after the `prefix`, and those `after`.
    pub(super) fn headings(&self, before: &[&str], prefix: &str, after: &[&str]) -> Vec<String> {
        let own = self.0.iter().map(|task| capitalised(&format!("{prefix}{}", task.title())));
        let owned = |headings: &[&str]| Vec::from_iter(headings.iter().map(|&it| it.to_owned()));
        [owned(before), own.collect(), owned(after)].concat()
    }

    pub(super) fn cells(&self, scores: &TextScores) -> Vec<Cell> {
        let cell = |task| Cell::figure(scores.get(task).map(|accuracy| accuracy.percent()));
        self.0.iter().map(cell).collect()
    }
}
