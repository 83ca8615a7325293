//! Precision, recall and confusion of tags.

use super::ErrorAnalysis;
use crate::analysis::{Confusion, Scope};
use crate::corpus::{Task, Upos};
use crate::report::{Cell, Column, Table};
use crate::score::Accuracy;

impl ErrorAnalysis<'_> {
    fn confusion(&self, scope: &Scope) -> Confusion {
        self.words(scope, Task::Pos).collect()
    }

    pub(super) fn tags(&self, scope: &Scope) -> Table {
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

    pub(super) fn matrix(
        &self,
        what: &str,
        scope: &Scope,
        choose: impl Fn(Vec<Upos>) -> Vec<Upos>,
    ) -> Table {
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
        table
            .columns
            .extend(tags.iter().map(|tag| Column::keyed(&tag.to_string(), &tag.to_string())));
        table.with_note("Rows are gold tags, and columns the system's.")
    }
}
