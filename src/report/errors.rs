//! The tables of `evalatin errors`.

use std::mem;

use super::{Cell, Column, Table};
use crate::analysis::{
    Confusion, ConventionLosses, Familiarity, Judged, Lexicon, Mistake, OPEN_CLASSES, Output,
    Scope, TestSet, cautions, changed_verdicts, mistakes,
};
use crate::corpus::{Task, Upos};
use crate::score::Accuracy;

/// Each band's name, and its least and most occurrences. They grow about fourfold, as Zipf's law suggests.
const FREQUENCIES: [(&str, usize, usize); 6] = [
    ("0", 0, 0),
    ("1", 1, 1),
    ("2 to 4", 2, 4),
    ("5 to 19", 5, 19),
    ("20 to 99", 20, 99),
    ("100 or more", 100, usize::MAX),
];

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
    /// The commonest errors, in context.
    Commonest,
    /// The points lost to conventions alone.
    Conventions,
    /// What the system fixes and breaks against another.
    Changes,
}

impl Section {
    /// All of them, in the order in which they are printed.
    pub const ALL: [Self; 9] = [
        Self::Forms,
        Self::Frequency,
        Self::Tags,
        Self::Confusion,
        Self::OpenClasses,
        Self::ClosedClasses,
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
    pub lexicon: &'a Lexicon,
    /// The system.
    pub system: &'a Output,
    /// The system to set it against.
    pub against: Option<&'a Output>,
    /// The texts to look at. Without it, tables have a row for each split where that fits, Tables 5
    /// and 6 take the first split as the paper does, and the rest pool all texts.
    pub on: Option<&'a Scope>,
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
        tables.into_iter().map(|table| table.with_cautions(&cautions)).collect()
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

    fn bucket(
        &self,
        task: Task,
        scope: &Scope,
        name: &str,
        holds: impl Fn(&Judged) -> bool,
    ) -> Vec<Cell> {
        let words = || self.system.words(self.test, scope, task);
        let score: Accuracy = words().filter(holds).map(|word| word.is_right()).collect();
        let share = Accuracy { correct: score.total, total: words().count() as u64 };
        vec![
            Cell::text(name),
            Cell::Count(score.total),
            Cell::percent(share),
            Cell::Count(score.correct),
            Cell::percent(score),
        ]
    }

    fn forms(&self) -> Table {
        let kinds = [
            ("seen", Familiarity::Seen),
            ("ambiguous", Familiarity::Ambiguous),
            ("unseen", Familiarity::Unseen),
        ];
        self.by_scope("accuracy by kind of form", &["Forms", "Words", "Share", "Correct", "Accuracy"], |task, scope| {
            kinds.map(|(name, kind)| self.bucket(task, scope, name, |word| self.lexicon.familiarity(word.gold.form, task) == kind)).into()
        })
        .with_note("A seen form has one label in the training set, and an ambiguous one several. Figures are token-weighted.")
    }

    fn frequency(&self) -> Table {
        self.by_scope(
            "accuracy by frequency in training",
            &["Frequency", "Words", "Share", "Correct", "Accuracy"],
            |task, scope| {
                let bucket = |(name, least, most)| {
                    self.bucket(task, scope, name, |word| {
                        (least..=most).contains(&self.lexicon.frequency(word.gold.form))
                    })
                };
                FREQUENCIES.map(bucket).into()
            },
        )
    }

    fn conventions(&self) -> Table {
        let spellings =
            ConventionLosses::default().spelling.counts().map(|(name, _)| name).collect::<Vec<_>>();
        let headings =
            [&["Strict accuracy"], &spellings[..], &["split enclitics", "All conventions"]]
                .concat();
        self.by_scope("points lost to conventions alone", &headings, |task, scope| {
            // Points are averaged over texts, like the strict score beside them.
            let mut sums = vec![0.0; headings.len()];
            for text in &scope.texts {
                let text = Scope::text(text);
                let losses: ConventionLosses = self.system.words(self.test, &text, task).collect();
                let causes: Vec<_> = losses.spelling.counts().map(|(_, count)| count).chain([losses.split_enclitics]).collect();
                let counts = [losses.strict.correct].into_iter().chain(causes.clone()).chain([causes.iter().sum()]);
                sums.iter_mut().zip(counts).for_each(|(sum, correct)| *sum += Accuracy { correct, ..losses.strict }.percent());
            }
            vec![sums.into_iter().map(|sum| Cell::Figure(sum / scope.texts.len() as f64)).collect()]
        })
        .with_note("The strict accuracy is the score. The other columns are points that a change of convention would add to it.")
    }

    fn confusion(&self, scope: &Scope) -> Confusion {
        self.system.words(self.test, scope, Task::Pos).collect()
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

    fn tags(&self, scope: &Scope) -> Table {
        let confusion = self.confusion(scope);
        let row = |tag| {
            let precision = confusion.precision(tag);
            let recall = confusion.recall(tag);
            let f1 =
                Accuracy { correct: 2 * recall.correct, total: recall.total + precision.total };
            let counts = [recall.total, precision.total].map(Cell::Count);
            [Cell::text(tag)]
                .into_iter()
                .chain(counts)
                .chain([precision, recall, f1].map(Cell::percent))
                .collect()
        };
        Table::new(
            self.title("tags", scope),
            &["Tag", "Gold", "Predicted", "Precision", "Recall", "F1"],
            confusion.tags().into_iter().map(row),
        )
    }

    fn matrix(&self, what: &str, scope: &Scope, choose: impl Fn(Vec<Upos>) -> Vec<Upos>) -> Table {
        let confusion = self.confusion(scope);
        let tags =
            Some(confusion.tags()).filter(|tags| !tags.is_empty()).map_or(Vec::new(), choose);
        let row = |&gold| {
            [Cell::text(gold)]
                .into_iter()
                .chain(tags.iter().map(|&given| Cell::Count(confusion.count(gold, given))))
                .collect()
        };
        let mut table = Table::new(self.title(what, scope), &["Gold"], tags.iter().map(row));
        table.columns.extend(
            tags.iter().map(|tag| Column { key: tag.to_string(), heading: tag.to_string() }),
        );
        table.with_note("Rows are gold tags, and columns the system's.")
    }

    fn list<'w>(
        &self,
        what: &str,
        scope: &Scope,
        mistakes: impl Fn(Task) -> Vec<Mistake<'w>>,
    ) -> Table {
        let row = |Mistake { count, first }: Mistake| {
            let words =
                [first.gold.form, first.expected(), first.given(), first.text].map(Cell::text);
            let place = [Cell::Count(first.gold.line.into()), Cell::text(first.context())];
            [Cell::text(first.task), Cell::Count(count)]
                .into_iter()
                .chain(words)
                .chain(place)
                .collect()
        };
        let rows = Task::ALL
            .into_iter()
            .flat_map(|task| mistakes(task).into_iter().take(self.top))
            .map(row);
        Table::new(
            self.title(what, scope),
            &["Task", "Count", "Form", "Gold", "Wrong", "First in", "Line", "Context"],
            rows,
        )
    }

    fn changes(&self, other: &Output, pooled: &Scope) -> Vec<Table> {
        let summary = self.by_scope(
            &format!("changes against {}", other.name),
            &["Fixes", "Breaks"],
            |task, scope| {
                let [fixes, breaks] = changed_verdicts(self.system, other, self.test, scope, task)
                    .map(|kinds| kinds.iter().map(|kind| kind.count).sum());
                let row = vec![Cell::Count(fixes), Cell::Count(breaks)];
                other.covers(scope, task).then_some(row).into_iter().collect()
            },
        );
        let list = |what, side: usize| {
            self.list(&format!("what it {what} against {}", other.name), pooled, |task| {
                mem::take(&mut changed_verdicts(self.system, other, self.test, pooled, task)[side])
            })
        };
        let fixes =
            list("fixes", 0).with_note(format!("The wrong labels are those of {}.", other.name));
        vec![summary, fixes, list("breaks", 1)]
    }
}
