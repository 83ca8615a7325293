//! Accuracy by kind of word, and the points that conventions cost.

use super::ErrorAnalysis;
use crate::analysis::{ConventionLosses, Familiarity, Judged, Scope};
use crate::corpus::Task;
use crate::metric::MetricScore;
use crate::report::{Cell, Table};
use crate::score::Accuracy;

/// Each band's name, and its least and most occurrences. They widen, since frequent forms are few.
const FREQUENCIES: [(&str, usize, usize); 6] = [
    ("0", 0, 0),
    ("1", 1, 1),
    ("2 to 4", 2, 4),
    ("5 to 19", 5, 19),
    ("20 to 99", 20, 99),
    ("100 or more", 100, usize::MAX),
];

impl ErrorAnalysis<'_> {
    fn bucket(
        &self,
        task: Task,
        scope: &Scope,
        name: &str,
        holds: impl Fn(&Judged) -> bool,
    ) -> Vec<Cell> {
        let words = || self.words(scope, task);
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

    pub(super) fn forms(&self) -> Table {
        let kinds = [
            ("seen", Familiarity::Seen),
            ("ambiguous", Familiarity::Ambiguous),
            ("unseen", Familiarity::Unseen),
        ];
        let headings = ["Forms", "Words", "Share", "Correct", "Accuracy"];
        let table = self.by_scope("accuracy by kind of form", &headings, |task, scope| {
            let kind_of = |word: &Judged| self.lexicon.familiarity(word.gold.form, task);
            kinds
                .map(|(name, kind)| self.bucket(task, scope, name, |word| kind_of(word) == kind))
                .into()
        });
        let table = in_sections(table).with_legend("a seen form has one label in the training set, an ambiguous one several, and an unseen one none");
        table.with_note("A seen form has one label in the training set, an ambiguous form has several, and an unseen form does not occur there. Figures are over all words, and not means over texts.")
    }

    pub(super) fn frequency(&self) -> Table {
        let table = self.by_scope(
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
        );
        in_sections(table)
    }

    pub(super) fn conventions(&self) -> Table {
        let spellings =
            ConventionLosses::default().spelling.counts().map(|(name, _)| name).collect::<Vec<_>>();
        let headings =
            [&["Strict accuracy"], &spellings[..], &["split enclitics", "All conventions"]]
                .concat();
        let table = self.by_scope("points lost to conventions alone", &headings, |task, scope| {
            // Points are averaged over texts and seeds, like the strict score beside them.
            let mut sums = vec![0.0; headings.len()];
            let parts =
                self.system.iter().flat_map(|run| scope.texts.iter().map(move |text| (run, text)));
            let count = parts.clone().count() as f64;
            for (run, text) in parts {
                let score = run.scorecard.text(text, task).expect("the runs cover the scope");
                let text = Scope::text(text);
                let losses: ConventionLosses = run.words(self.test, &text, task).collect();
                let mut counts = vec![losses.strict.correct];
                counts.extend(losses.spelling.counts().map(|(_, count)| count));
                counts.push(losses.split_enclitics);
                counts.push(counts[1..].iter().sum());
                for (sum, correct) in sums.iter_mut().zip(counts) {
                    *sum += MetricScore { correct, ..score }.percent();
                }
            }
            vec![sums.into_iter().map(|sum| Cell::Figure(sum / count)).collect()]
        });
        let table = table.with_legend("each column after the strict accuracy gives the points gained by ignoring that difference");
        table.with_note("The strict accuracy is the official score. Each other column gives the points that it would gain if that difference from the gold were ignored.")
    }
}

/// Shows people the first two columns, the task and the texts, as headings. The rest then fits one
/// column of a paper.
fn in_sections(mut table: Table) -> Table {
    let heading = |row: &Vec<Cell>| {
        let [task, texts] = [&row[0], &row[1]].map(Cell::shown_or_dash);
        format!("{task}, {texts}")
    };
    table.divide(Vec::from_iter(table.rows.iter().map(heading)));
    table.columns[..2].iter_mut().for_each(|column| column.is_shown = false);
    table
}
