//! The tables of `evalatin errors`.

mod accuracy;
mod features;
mod lists;
mod tags;

use super::{Cell, Table};
use crate::analysis::{OPEN_CLASSES, Output, Scope, TestSet, TrainingForms, cautions, mistakes};
use crate::corpus::Task;

/// A part of the error analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// Accuracy on seen, ambiguous and unseen forms.
    Forms,
    /// Accuracy by the form's frequency in training.
    Frequency,
    /// Precision and recall of each tag.
    Tags,
    /// The confusion matrix of all tags.
    Confusion,
    /// Wu & Nicolai's Table 5: confusion among the open classes.
    OpenClasses,
    /// Wu & Nicolai's Table 6: confusion among the other tags.
    ClosedClasses,
    /// Accuracy by feature.
    Features,
    /// The confusions within features.
    FeatureConfusion,
    /// The commonest errors, in context.
    Commonest,
    /// The points lost to conventions alone.
    Conventions,
    /// What the system fixes and breaks against another.
    Changes,
}

impl Section {
    /// All of them, in the order in which they are printed.
    pub const ALL: [Self; 11] = [
        Self::Forms,
        Self::Frequency,
        Self::Tags,
        Self::Confusion,
        Self::OpenClasses,
        Self::ClosedClasses,
        Self::Features,
        Self::FeatureConfusion,
        Self::Commonest,
        Self::Conventions,
        Self::Changes,
    ];
}

/// One system's errors on some texts.
#[derive(Clone, Copy, Debug)]
pub struct ErrorAnalysis<'a> {
    /// The gold texts.
    pub test: &'a TestSet<'a>,
    /// The training set's forms.
    pub lexicon: &'a TrainingForms,
    /// The system.
    pub system: &'a Output,
    /// The system to set it against.
    pub against: Option<&'a Output>,
    /// The texts to look at. Without it, tables have a row for each split where that fits, Tables 5
    /// and 6 take the first split as the paper does, and the rest pool all texts.
    pub on: Option<&'a Scope>,
    /// The feature whose confusion matrix is wanted.
    pub feature: Option<&'a str>,
    /// How many errors a list shows for each task.
    pub top: usize,
}

impl ErrorAnalysis<'_> {
    /// A section's tables. Those that would be empty are left out.
    pub fn tables(&self, section: Section) -> Vec<Table> {
        let pooled = &self.on.cloned().unwrap_or_else(|| self.test.all());
        let first = &self.scopes()[0];
        let mut tables = match section {
            Section::Forms => vec![self.forms()],
            Section::Frequency => vec![self.frequency()],
            Section::Tags => vec![self.tags(pooled)],
            Section::Confusion => vec![self.matrix("tag confusion", pooled, |tags| tags)],
            Section::OpenClasses => {
                vec![self.matrix("open classes (Wu & Nicolai's Table 5)", first, |_| {
                    OPEN_CLASSES.into()
                })]
            }
            Section::ClosedClasses => {
                vec![self.matrix("closed classes (Wu & Nicolai's Table 6)", first, |tags| {
                    tags.into_iter().filter(|tag| !OPEN_CLASSES.contains(tag)).collect()
                })]
            }
            Section::Features => vec![self.features()],
            Section::FeatureConfusion => vec![self.feature_confusions(pooled)],
            Section::Commonest => vec![self.list("commonest errors", pooled, |task| {
                mistakes(self.system.words(self.test, pooled, task))
            })],
            Section::Conventions => vec![self.conventions()],
            Section::Changes => {
                self.against.map_or(Vec::new(), |other| self.changes(other, pooled))
            }
        };
        tables.retain(|table| !table.rows.is_empty());
        let against = self.against.filter(|_| section == Section::Changes);
        let shown = [Some(self.system), against].into_iter().flatten();
        let records = shown.filter_map(|output| Some((&*output.name, output.record.as_ref()?)));
        let cautions = cautions(&self.test.dataset.manifest, records);
        let modality = |output: &Output| {
            Some(format!(
                "{} is of the {} modality.",
                output.name,
                output.record.as_ref()?.modality
            ))
        };
        let modalities = [self.system].into_iter().chain(self.against).filter_map(modality);
        let annotate = |table: Table| {
            modalities.clone().fold(table.with_cautions(&cautions), Table::with_note)
        };
        tables.into_iter().map(annotate).collect()
    }

    fn scopes(&self) -> Vec<Scope> {
        self.on.map_or_else(|| self.test.splits(), |scope| vec![scope.clone()])
    }

    /// A table with some rows for each task and scope that the system covers.
    fn by_scope(
        &self,
        what: &str,
        headings: &[&str],
        rows: impl Fn(Task, &Scope) -> Vec<Vec<Cell>>,
    ) -> Table {
        let mut all = Vec::new();
        for task in Task::ALL {
            for scope in self.scopes().iter().filter(|scope| self.system.covers(scope, task)) {
                let labels = [Cell::text(task), Cell::text(&scope.name)];
                all.extend(
                    rows(task, scope).into_iter().map(|row| [labels.to_vec(), row].concat()),
                );
            }
        }
        Table::new(
            format!("{}: {what}", self.system.name),
            &[&["Task", "On"], headings].concat(),
            all,
        )
    }

    fn title(&self, what: &str, scope: &Scope) -> String {
        let is_partial = Task::ALL
            .iter()
            .any(|&task| self.system.scorecard.attempts(task) && !self.system.covers(scope, task));
        format!(
            "{}: {what}, on {}{}",
            self.system.name,
            scope.name,
            if is_partial { " (less the missing texts)" } else { "" }
        )
    }
}
