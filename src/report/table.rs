//! Tables as data, apart from any format.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::dataset::Manifest;
use crate::metric::Formula;
use crate::score::{Accuracy, SCORER_VERSION};
use crate::storage::Digest;

/// Starts a note that a reader must not miss, in whatever format.
pub(super) const CAUTION: &str = "Caution: ";

/// A table, before it has a format.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The title.
    pub title: String,
    /// The columns.
    pub columns: Vec<Column>,
    /// The rows, each with a cell for each column.
    pub rows: Vec<Vec<Cell>>,
    /// Headings that people see between the rows, by the index of the row below.
    pub sections: BTreeMap<usize, String>,
    /// Lines to print under it.
    pub notes: Vec<String>,
    /// What a paper's reader needs from the notes, as clauses. LaTeX joins them into one sentence of
    /// the caption, and keeps the notes themselves as comments.
    pub legend: Vec<String>,
    /// The LaTeX label. The default is made from the title, the columns and the rows' names.
    pub label: Option<String>,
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
            ..Self::default()
        }
    }

    /// The table with one more note.
    pub fn with_note(mut self, note: impl ToString) -> Self {
        self.notes.push(note.to_string());
        self
    }

    /// The table with one more clause in its legend.
    pub(super) fn with_legend(mut self, clause: impl ToString) -> Self {
        self.legend.push(clause.to_string());
        self
    }

    /// The table with these cautions as its first notes.
    pub fn with_cautions(mut self, cautions: impl IntoIterator<Item = impl Display>) -> Self {
        self.notes.splice(0..0, cautions.into_iter().map(|caution| format!("{CAUTION}{caution}")));
        self
    }

    /// Drops the notes and the legend, but not the cautions.
    pub fn drop_notes(&mut self) {
        self.legend.clear();
        self.notes.retain(|note| note.starts_with(CAUTION));
    }

    /// Takes each row's heading, and starts a section wherever that changes.
    pub(super) fn divide(&mut self, headings: impl IntoIterator<Item = String>) {
        for (row, heading) in headings.into_iter().enumerate() {
            if self.sections.values().next_back() != Some(&heading) {
                self.sections.insert(row, heading);
            }
        }
    }

    /// The indices of the columns that people see.
    pub(super) fn shown_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(|&column| self.columns[column].is_shown)
    }

    /// Whether a column holds numbers, and so is aligned to the right.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        !self.rows.iter().any(|row| row[column].as_text().is_some())
    }

    /// The notes that are cautions.
    pub fn cautions(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str).filter(|note| note.starts_with(CAUTION))
    }

    /// For each row, the cautions that name its system, as `a, b: it has learnt…` does. A caution
    /// that names no row's system goes to the first row.
    pub(super) fn cautions_by_row(&self) -> Vec<Vec<&str>> {
        let mut by_row = vec![Vec::new(); self.rows.len()];
        for caution in self.notes.iter().filter_map(|note| note.strip_prefix(CAUTION)) {
            let runs = caution.split(' ').take_while(|word| word.ends_with(','));
            let runs = Vec::from_iter(caution.split(' ').take(runs.count() + 1));
            let is_named = |system: &str| {
                let mut rests = runs.iter().filter_map(|run| run.strip_prefix(system));
                rests.any(|rest| matches!(rest, "" | "," | ":") || rest.starts_with("+seed="))
            };
            let names_row =
                |&row: &usize| self.rows[row].iter().filter_map(Cell::as_text).any(is_named);
            let mut rows = Vec::from_iter((0..self.rows.len()).filter(names_row));
            rows.extend((rows.is_empty() && !by_row.is_empty()).then_some(0));
            rows.into_iter().for_each(|row| by_row[row].push(caution));
        }
        by_row
    }
}

/// A column of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its name in CSV and JSON.
    pub key: String,
    /// Its heading where people read it.
    pub heading: String,
    /// The heading that it shares with its neighbours, above its own.
    pub group: Option<String>,
    /// Whether people see it. CSV and JSON have every column.
    pub is_shown: bool,
    /// What may happen to it in a table that is too wide.
    pub fitting: Fitting,
}

/// What may happen to a column when its table is wider than the terminal or the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fitting {
    /// The table may be cut before it, unless it shares a group with the column on its left.
    Independent,
    /// It means nothing without the column on its left, as a difference does, so the two stay together.
    WithPrevious,
    /// It too stays with the column on its left, but a terminal leaves it out if the table then fits better.
    Optional,
}

impl Column {
    /// A column whose key is its heading in lower case, with `_` for spaces.
    pub fn new(heading: &str) -> Self {
        Self::keyed(&heading.to_lowercase().replace(' ', "_"), heading)
    }

    /// A column with a key of its own.
    pub fn keyed(key: &str, heading: &str) -> Self {
        Self {
            key: key.to_owned(),
            heading: heading.to_owned(),
            group: None,
            is_shown: true,
            fitting: Fitting::Independent,
        }
    }

    pub(super) fn fitted(self, fitting: Fitting) -> Self {
        Self { fitting, ..self }
    }

    pub(super) fn under(self, group: &str) -> Self {
        Self { group: Some(group.to_owned()), ..self }
    }

    pub(super) fn shown_if(self, is_shown: bool) -> Self {
        Self { is_shown, ..self }
    }

    /// Its heading in a format that has only one line of them.
    pub(super) fn full_heading(&self) -> String {
        match &self.group {
            Some(group) => format!("{group} {}", self.heading),
            None => self.heading.clone(),
        }
    }
}

/// A value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// Any text. Each format escapes it.
    Text(String),
    /// Running text, which a web page may wrap.
    Prose(String),
    /// A whole number.
    Count(u64),
    /// A number with two decimals.
    Figure(f64),
    /// An accuracy with its marks. Programs get the number alone.
    Score(Box<Score>),
    /// A number with four decimals.
    Precise(f64),
    /// A number with two decimals and a sign.
    Difference(f64),
    /// No value: a dash, or nothing in CSV and `null` in JSON.
    Missing,
}

/// An accuracy as a paper's table shows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// The accuracy, or its mean over seeds.
    pub value: f64,
    /// Its difference from a baseline's, which people then see in its place.
    pub difference: Option<f64>,
    /// Its standard deviation over seeds.
    pub deviation: Option<f64>,
    /// The bounds of its interval.
    pub interval: Option<[f64; 2]>,
    /// Whether no rival is higher.
    pub is_best: bool,
    /// Whether it differs significantly from the baseline's.
    pub is_significant: bool,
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
        Self::figure(accuracy.checked_percent())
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
            Self::Score(score) => match score.difference {
                Some(difference) => Self::Difference(difference).shown(),
                None => Self::Figure(score.value).shown(),
            },
            Self::Precise(figure) => Some(format!("{figure:.4}")),
            Self::Difference(difference) => Some(format!("{difference:+.2}")),
            Self::Missing => None,
        }
    }

    pub(super) fn shown_or_dash(&self) -> String {
        self.shown().unwrap_or("-".to_owned())
    }

    pub(super) fn is_best(&self) -> bool {
        matches!(self, Self::Score(score) if score.is_best)
    }

    /// A score's deviation.
    pub(super) fn deviation(&self) -> Option<String> {
        let Self::Score(score) = self else { return None };
        score.deviation.map(|deviation| format!("± {deviation:.2}"))
    }

    /// The mark of a score's significance.
    pub(super) fn mark(&self) -> &'static str {
        if matches!(self, Self::Score(score) if score.is_significant) { "*" } else { "" }
    }

    /// What follows a score: its deviation, and the mark.
    pub(super) fn suffix(&self) -> String {
        self.deviation().map_or(String::new(), |deviation| format!(" {deviation}")) + self.mark()
    }

    pub(super) fn interval(&self) -> Option<String> {
        let Self::Score(score) = self else { return None };
        score.interval.map(|[low, high]| format!("[{low:.1}, {high:.1}]"))
    }
}

/// Spells out control characters, which would break a row or command the terminal.
pub(super) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Says what a table's figures can be compared with.
pub(super) fn signature(manifest: &Manifest, gold: &Digest) -> String {
    let formula = if manifest.scoring.formula == Formula::F1 { "F1, " } else { "" };
    format!(
        "Signature: {}, gold {}, {formula}mean over texts, scorer {SCORER_VERSION}.",
        manifest.name,
        gold.short()
    )
}
