//! Tables as data, apart from any format.

use std::fmt::Display;

use crate::score::{Accuracy, SCORER_VERSION};
use crate::storage::Digest;

/// Starts a note that a reader must not miss, in whatever format.
const CAUTION: &str = "Caution: ";

/// A table, before it has a format.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The title.
    pub title: String,
    /// The columns.
    pub columns: Vec<Column>,
    /// The rows, each with a cell for each column.
    pub rows: Vec<Vec<Cell>>,
    /// Lines to print under it.
    pub notes: Vec<String>,
}

impl Table {
    /// A table without notes, whose columns' keys follow from their headings.
    pub fn new(
        title: impl ToString,
        headings: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let columns = headings.iter().map(|heading| Column::new(heading.as_ref())).collect();
        Self {
            title: title.to_string(),
            columns,
            rows: rows.into_iter().collect(),
            notes: Vec::new(),
        }
    }

    /// The table with one more note.
    pub fn with_note(mut self, note: impl ToString) -> Self {
        self.notes.push(note.to_string());
        self
    }

    /// The table with these cautions as its first notes.
    pub fn with_cautions(mut self, cautions: impl IntoIterator<Item = impl Display>) -> Self {
        self.notes.splice(0..0, cautions.into_iter().map(|caution| format!("{CAUTION}{caution}")));
        self
    }

    /// The notes that are cautions.
    pub fn cautions(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str).filter(|note| note.starts_with(CAUTION))
    }
}

/// A column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its name in CSV and JSON.
    pub key: String,
    /// Its heading where people read it.
    pub heading: String,
}

impl Column {
    /// A column whose key is its heading in lower case, with `_` for spaces.
    pub fn new(heading: &str) -> Self {
        Self { key: heading.to_lowercase().replace(' ', "_"), heading: heading.to_owned() }
    }
}

/// A value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Any text. Each format escapes it.
    Text(String),
    /// Running text. A table that has any is wrapped to fit a terminal.
    Prose(String),
    /// A whole number.
    Count(u64),
    /// A number with two decimals.
    Figure(f64),
    /// A number with four decimals.
    Precise(f64),
    /// A number with two decimals and a sign.
    Difference(f64),
    /// No value: a dash, or nothing in CSV and `null` in JSON.
    Missing,
}

impl Cell {
    /// A text cell.
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    /// Its text, unless it is a number or missing.
    pub(super) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Prose(text) => Some(text),
            _ => None,
        }
    }

    /// An accuracy in percent, unless it is of no words.
    pub fn percent(accuracy: Accuracy) -> Self {
        Self::figure((accuracy.total > 0).then(|| accuracy.percent()))
    }

    /// A figure, if there is one.
    pub fn figure(figure: Option<f64>) -> Self {
        figure.map_or(Self::Missing, Self::Figure)
    }

    /// The cell as it is shown, before escaping.
    pub(super) fn shown(&self) -> Option<String> {
        match self {
            Self::Text(text) | Self::Prose(text) => Some(text.clone()),
            Self::Count(count) => Some(count.to_string()),
            Self::Figure(figure) => Some(format!("{figure:.2}")),
            Self::Precise(figure) => Some(format!("{figure:.4}")),
            Self::Difference(difference) => Some(format!("{difference:+.2}")),
            Self::Missing => None,
        }
    }
}

/// Says what a table's figures can be compared with.
pub(super) fn signature(manifest: &str, gold: &Digest) -> String {
    format!(
        "Signature: {manifest}, gold {}, mean over texts, scorer {SCORER_VERSION}.",
        gold.short()
    )
}
