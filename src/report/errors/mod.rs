//! The tables of `evalatin errors`.

mod accuracy;
mod features;
mod lists;
mod tags;
mod trees;

use super::{Cell, Table};
use crate::analysis::{
    Judged, OPEN_CLASSES, Output, Scope, TestSet, TrainingForms, cautions, mistakes, system_name,
};
use crate::corpus::Task;
use crate::metric::Metric;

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
    /// Precision, recall and F1 of each dependency relation.
    Relations,
    /// The commonest confusions between relations.
    RelationConfusion,
    /// UAS and LAS by the distance between a word and its head.
    ArcLength,
    /// UAS and LAS by the length of the sentence.
    SentenceLength,
    /// What the system fixes and breaks against another.
    Changes,
}

impl Section {
    /// All of them, in the order in which they are printed.
    pub const ALL: [Self; 15] = [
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
        Self::Relations,
        Self::RelationConfusion,
        Self::ArcLength,
        Self::SentenceLength,
        Self::Changes,
    ];

    /// Whether it has a list that [`ErrorAnalysis::top`] cuts short. `has_feature` is whether one
    /// feature was chosen, whose matrix is shown whole.
    pub fn has_list(self, has_feature: bool) -> bool {
        matches!(self, Self::Commonest | Self::RelationConfusion | Self::Changes)
            || (self == Self::FeatureConfusion && !has_feature)
    }
}

/// One system's errors on some texts.
#[derive(Clone, Copy, Debug)]
pub struct ErrorAnalysis<'a> {
    /// The gold texts.
    pub test: &'a TestSet<'a>,
    /// The training set's forms.
    pub lexicon: &'a TrainingForms,
    /// The system's runs, one for each seed. Their counts are summed.
    pub system: &'a [Output],
    /// The runs of the system to set it against.
    pub against: Option<&'a [Output]>,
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
            Section::Commonest => vec![
                self.list("commonest errors", pooled, |task| mistakes(self.words(pooled, task))),
            ],
            Section::Conventions => vec![self.conventions()],
            Section::Relations => vec![self.relations(pooled)],
            Section::RelationConfusion => vec![self.relation_confusions(pooled)],
            Section::ArcLength => vec![self.by_arc_length()],
            Section::SentenceLength => vec![self.by_sentence_length()],
            Section::Changes => self.against.map_or(Vec::new(), |other| {
                [self.changes(other, pooled), vec![self.changed_arcs(other, pooled)]].concat()
            }),
        };
        tables.retain(|table| !table.rows.is_empty());
        let against = self.against.filter(|_| section == Section::Changes);
        let shown = self.system.iter().chain(against.unwrap_or_default());
        let records = shown.filter_map(|output| Some((&*output.name, output.record.as_ref()?)));
        let cautions = cautions(&self.test.dataset.manifest, records);
        let modality = |runs: &[Output]| {
            let modality = runs.first()?.record.as_ref()?.modality;
            Some(format!("{} is of the {modality} modality.", name(runs)))
        };
        let modalities = [self.system].into_iter().chain(self.against).filter_map(modality);
        let notes = Vec::from_iter(self.note_on_seeds(against).into_iter().chain(modalities));
        let seeds = self.system.len() * against.map_or(1, <[Output]>::len);
        let runs = if against.is_some() { "pairs of seeds" } else { "seeds" };
        let summed = (seeds > 1).then(|| format!("counts are summed over {seeds} {runs}"));
        let annotate = |mut table: Table| {
            table.legend.extend(summed.clone());
            notes.iter().fold(table.with_cautions(&cautions), Table::with_note)
        };
        tables.into_iter().map(annotate).collect()
    }

    fn note_on_seeds(&self, against: Option<&[Output]>) -> Option<String> {
        let seeds = self.system.len();
        let system = name(self.system);
        match against {
            Some(other) if seeds * other.len() > 1 => Some(format!(
                "Counts are summed over the {} pairs of a seed of {system} and a seed of {}.",
                seeds * other.len(),
                name(other)
            )),
            _ => (seeds > 1).then(|| {
                let first = &self.system[0].name;
                format!("Counts are summed over the {seeds} seeds of {system}. For one, name it as {first}.")
            }),
        }
    }

    /// The words of a scope, once for each run.
    fn words<'s>(&'s self, scope: &'s Scope, task: Task) -> impl Iterator<Item = Judged<'s>> {
        self.system.iter().flat_map(move |run| run.words(self.test, scope, task))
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
            for scope in self.scopes().iter().filter(|scope| covers(self.system, scope, task)) {
                let labels = [Cell::text(task), Cell::text(&scope.name)];
                all.extend(
                    rows(task, scope).into_iter().map(|row| [labels.to_vec(), row].concat()),
                );
            }
        }
        Table::new(
            format!("{}: {what}", name(self.system)),
            &[&["Task", "On"], headings].concat(),
            all,
        )
    }

    fn title(&self, what: &str, scope: &Scope) -> String {
        let attempts = |metric| self.system.iter().any(|run| run.scorecard.attempts(metric));
        let is_partial =
            Metric::all().any(|metric| attempts(metric) && !covers(self.system, scope, metric));
        format!(
            "{}: {what}, on {}{}",
            name(self.system),
            scope.name,
            if is_partial { " (without the missing texts)" } else { "" }
        )
    }
}

fn name(runs: &[Output]) -> String {
    system_name(runs.iter().map(|run| &*run.name))
}

fn covers(runs: &[Output], scope: &Scope, metric: impl Into<Metric> + Copy) -> bool {
    runs.iter().all(|run| run.covers(scope, metric))
}
