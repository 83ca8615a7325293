//! Published accuracies, and the layout of the tables that they were printed in.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Modality;
use crate::metric::Metric;

/// The published figures of one system, in percent.
#[derive(Clone, Debug, Deserialize)]
pub struct Published {
    /// The system's name in our tables.
    pub system: String,
    /// Where the figures are printed.
    pub source: String,
    /// What it learnt from; open unless the source shows otherwise.
    #[serde(default)]
    pub modality: Modality,
    /// By metric, and then by the name of a split or a text. A misspelt key is refused as an
    /// unknown metric.
    #[serde(flatten)]
    pub figures: BTreeMap<Metric, BTreeMap<String, f64>>,
}

impl Published {
    /// The figures under one metric, by the name of a split or a text.
    pub fn of(&self, metric: impl Into<Metric>) -> &BTreeMap<String, f64> {
        static NONE: BTreeMap<String, f64> = BTreeMap::new();
        self.figures.get(&metric.into()).unwrap_or(&NONE)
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
    /// The metric.
    pub task: Option<Metric>,
    /// The split or the text.
    pub on: Option<String>,
}

impl PaperTable {
    /// The system, the metric, and the split or text of one cell, if the layout names all three.
    pub fn locate<'a>(
        &'a self,
        row: &'a PaperRow,
        column: &'a PaperColumn,
    ) -> Option<(&'a str, Metric, &'a str)> {
        let levels = [&row.at, &column.at, &self.at];
        Some((
            levels.iter().find_map(|at| at.system.as_deref())?,
            levels.iter().find_map(|at| at.task)?,
            levels.iter().find_map(|at| at.on.as_deref())?,
        ))
    }
}
