//! The short output of `evalatin reproduce --quick`, which is the first that a new user sees.

use super::claims::NO_DATA;
use super::table::{CAUTION, capitalised, printable};
use super::terminal::{indented, paragraph};
use super::{Cell, Column, Results, Table, Terminal};
use crate::analysis::Scoreboard;
use crate::analysis::claims::{Answer, Assessment};
use crate::score::Scorecard;

/// The results get a column of their own only if it would be this wide.
const MIN_RESULT_WIDTH: usize = 60;

/// The short answer on the papers as a list, which takes fewer lines than its table does.
pub fn brief_verdicts(assessment: &Assessment, Terminal { width, .. }: Terminal) -> String {
    let answers = assessment.answers();
    let part_width = answers.iter().map(|answer| answer.part.chars().count()).max().unwrap_or(0);
    let title = "Do the papers reproduce? From the stored full runs; see `evalatin claims`.";
    let mut text = paragraph(title, width);
    for of_paper in answers.chunk_by(|a, b| a.paper == b.paper) {
        text += &paragraph(&of_paper[0].paper, width);
        for Answer { part, result, .. } in of_paper {
            let result = capitalised(result);
            let name = format!("  {:part_width$}  ", printable(part));
            let name_width = name.chars().count();
            text += &match name_width + MIN_RESULT_WIDTH <= width {
                true => indented(&result, width, [&name, &" ".repeat(name_width)]),
                false => indented(&format!("{part}. {result}"), width, ["- ", "  "]),
            };
        }
    }
    let cautions = assessment.cautions.iter().map(|caution| format!("{CAUTION}{caution}"));
    let notes = cautions.chain((!assessment.has_data).then(|| NO_DATA.to_owned()));
    text + &String::from_iter(notes.map(|note| paragraph(&note, width)))
}

impl Results<'_> {
    /// One row for each system, with its mean over seeds for each task and split. It has no notes
    /// but the cautions.
    pub fn brief(&self, title: &str) -> Table {
        let mut columns = vec![Column::new("System")];
        let mut rows = Vec::from_iter(self.systems.iter().map(|(name, _)| vec![Cell::text(name)]));
        for (metric, split) in Scoreboard::columns(self.manifest) {
            let figures = Vec::from_iter(self.systems.iter().map(|(_, runs)| {
                let runs = self.runs[runs.clone()].iter().map(|(_, record)| record.scorecard());
                Scorecard::over_runs(runs, self.manifest, &split.name, metric).map(|it| it.mean)
            }));
            let column = Column::keyed(&format!("{metric}_{}", split.name), &split.title);
            let is_attempted = figures.iter().any(Option::is_some);
            columns.push(column.under(&capitalised(metric.title())).shown_if(is_attempted));
            rows.iter_mut().zip(figures).for_each(|(row, figure)| row.push(Cell::figure(figure)));
        }
        Table { title: title.to_owned(), columns, rows, ..Table::default() }
            .with_cautions(self.cautions(|_| true))
    }
}
