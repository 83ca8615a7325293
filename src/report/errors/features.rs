//! Accuracy by feature, and the confusions within one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::ErrorAnalysis;
use crate::analysis::{FeatureConfusion, Scope};
use crate::corpus::Task;
use crate::report::{Cell, Column, Table};

impl ErrorAnalysis<'_> {
    fn feature_confusion<'s>(&'s self, scope: &'s Scope) -> FeatureConfusion<'s> {
        self.words(scope, Task::Feats).collect()
    }

    pub(super) fn features(&self) -> Table {
        let headings = ["Feature", "Words", "Correct", "Accuracy", "Spurious"];
        let table = self.by_scope("accuracy by feature", &headings, |task, scope| {
            let confusion = self.feature_confusion(scope);
            let row = |name| {
                let accuracy = confusion.accuracy(name);
                vec![
                    Cell::text(name),
                    Cell::Count(accuracy.total),
                    Cell::Count(accuracy.correct),
                    Cell::percent(accuracy),
                    Cell::Count(confusion.spurious(name)),
                ]
            };
            confusion.names().filter(|_| task == Task::Feats).map(row).collect()
        });
        table.with_note("Words counts the words that have the feature in the gold. Spurious counts the other words to which the system gave it.")
    }

    /// The matrix of the chosen feature, or else the commonest confusions of all.
    pub(super) fn feature_confusions(&self, scope: &Scope) -> Table {
        let confusion = self.feature_confusion(scope);
        let table = match self.feature {
            Some(name) => self.feature_matrix(&confusion, name, scope),
            None => self.commonest_confusions(&confusion, scope),
        };
        table.with_note("`_` is a word without the feature.")
    }

    fn commonest_confusions(&self, confusion: &FeatureConfusion, scope: &Scope) -> Table {
        let of_feature = |name| confusion.cells(name).map(move |cell| (name, cell));
        let mut cells = Vec::from_iter(confusion.names().flat_map(of_feature));
        cells.retain(|(_, (gold, given, _))| gold != given);
        cells.sort_by_key(|&(_, (.., count))| Reverse(count));
        let row = |(name, (gold, given, count))| {
            vec![Cell::text(name), Cell::text(gold), Cell::text(given), Cell::Count(count)]
        };
        Table::new(
            self.title("commonest confusions within a feature", scope),
            &["Feature", "Gold", "Wrong", "Count"],
            cells.into_iter().take(self.top).map(row),
        )
    }

    fn feature_matrix(&self, confusion: &FeatureConfusion, name: &str, scope: &Scope) -> Table {
        let counts = confusion.cells(name).map(|(gold, given, count)| ((gold, given), count));
        let counts = BTreeMap::from_iter(counts);
        let values = BTreeSet::from_iter(counts.keys().flat_map(|&(gold, given)| [gold, given]));
        let row = |&gold: &&str| {
            let count = |&given| Cell::Count(counts.get(&(gold, given)).copied().unwrap_or(0));
            [Cell::text(gold)].into_iter().chain(values.iter().map(count)).collect()
        };
        let title = self.title(&format!("confusion of {name}"), scope);
        let mut table = Table::new(title, &["Gold"], values.iter().map(row));
        table.columns.extend(values.iter().map(|value| Column::keyed(value, value)));
        table.with_note("Rows are gold values, and columns the system's.")
    }
}
