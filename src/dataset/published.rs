//! Published accuracies, and the layout of the tables that they were printed in.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Modality;
use crate::corpus::Task;

/// The published accuracies of one system, in percent, by the name of a split or a text.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Published {
    /// The system's name in our tables.
    pub system: String,
    /// Where the figures are printed.
    pub source: String,
    /// What it learnt from; open unless the source shows otherwise.
    #[serde(default)]
    pub modality: Modality,
    /// Lemma accuracies.
    #[serde(default)]
    pub lemma: BTreeMap<String, f64>,
    /// Tag accuracies.
    #[serde(default)]
    pub pos: BTreeMap<String, f64>,
    /// Accuracies of features.
    #[serde(default)]
    pub feats: BTreeMap<String, f64>,
}

impl Published {
    /// The accuracies in one task.
    pub fn of(&self, task: Task) -> &BTreeMap<String, f64> {
        match task {
            Task::Lemma => &self.lemma,
            Task::Pos => &self.pos,
            Task::Feats => &self.feats,
        }
    }
}

/// A paper whose tables can be regenerated.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paper {
    /// The name that `evalatin table --paper` takes.
    pub name: String,
    /// Its tables of accuracies.
    pub tables: Vec<PaperTable>,
}

/// A table as its paper lays it out. The table, a row and a column together locate a cell's figure.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaperTable {
    /// The title.
    pub title: String,
    /// The headings of the columns that label the rows.
    pub headings: Vec<String>,
    /// What all cells share.
    pub at: Coordinates,
    /// The columns of figures.
    pub columns: Vec<PaperColumn>,
    /// The rows.
    pub rows: Vec<PaperRow>,
}

/// A column of figures.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaperColumn {
    /// The heading.
    pub heading: String,
    /// What the column's cells share.
    pub at: Coordinates,
}

/// A row of figures.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PaperRow {
    /// One label for each of the table's headings.
    pub labels: Vec<String>,
    /// What the row's cells share.
    pub at: Coordinates,
}

/// Some of the three things that locate an accuracy.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Coordinates {
    /// The system.
    pub system: Option<String>,
    /// The task.
    pub task: Option<Task>,
    /// The split or the text.
    pub on: Option<String>,
}

impl PaperTable {
    /// The system, the task, and the split or text of one cell, if the layout names all three.
    pub fn locate<'a>(
        &'a self,
        row: &'a PaperRow,
        column: &'a PaperColumn,
    ) -> Option<(&'a str, Task, &'a str)> {
        let levels = [&row.at, &column.at, &self.at];
        Some((
            levels.iter().find_map(|at| at.system.as_deref())?,
            levels.iter().find_map(|at| at.task)?,
            levels.iter().find_map(|at| at.on.as_deref())?,
        ))
    }
}
