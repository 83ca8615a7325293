//! Lists of single errors, in context.

use std::mem;

use super::{ErrorAnalysis, covers, name};
use crate::analysis::{Mistake, Output, Scope, changed_verdicts};
use crate::corpus::Task;
use crate::report::{Cell, Table};

impl ErrorAnalysis<'_> {
    pub(super) fn list<'w>(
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

    pub(super) fn changes(&self, other: &[Output], pooled: &Scope) -> Vec<Table> {
        let rival = name(other);
        let summary = self.by_scope(
            &format!("changes against {rival}"),
            &["Fixes", "Breaks"],
            |task, scope| {
                let [fixes, breaks] = changed_verdicts(self.system, other, self.test, scope, task)
                    .map(|kinds| kinds.iter().map(|kind| kind.count).sum());
                let row = vec![Cell::Count(fixes), Cell::Count(breaks)];
                covers(other, scope, task).then_some(row).into_iter().collect()
            },
        );
        let list = |what, side: usize| {
            self.list(&format!("what it {what} against {rival}"), pooled, |task| {
                mem::take(&mut changed_verdicts(self.system, other, self.test, pooled, task)[side])
            })
        };
        let fixes = list("fixes", 0).with_note(format!("The wrong labels are those of {rival}."));
        vec![summary, fixes, list("breaks", 1)]
    }
}
