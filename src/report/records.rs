//! The two formats for programs: CSV and JSON. Rows are serialised one at a time, because a table
//! of all pairs of systems can be long.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Cell, Column, Table};
use crate::storage::spreadsheet_text;

/// Several tables share one header, and a first column gives each row's table. If any table has
/// cautions, a last column holds them.
pub(super) fn csv(tables: &[Table]) -> String {
    let mut keys = Vec::new();
    for column in tables.iter().flat_map(|table| &table.columns) {
        if !keys.contains(&&column.key) {
            keys.push(&column.key);
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |table: &str, fields: Vec<String>| {
        let first = (tables.len() > 1).then(|| spreadsheet_text(table));
        writer.write_record(first.into_iter().chain(fields)).expect("the records are equally long");
    };
    let has_cautions = tables.iter().any(|table| table.cautions().next().is_some());
    let header = keys.iter().map(|key| spreadsheet_text(key));
    write("table", header.chain(has_cautions.then(|| "caution".to_owned())).collect());
    for table in tables {
        let position = |key: &&String| table.columns.iter().position(|column| column.key == **key);
        let positions: Vec<_> = keys.iter().map(position).collect();
        for (row, cautions) in table.rows.iter().zip(table.cautions_by_row()) {
            let fields =
                positions.iter().map(|position| position.and_then(|at| csv_field(&row[at])));
            let cautions = has_cautions.then(|| spreadsheet_text(&cautions.join(" ")));
            write(&table.title, fields.map(Option::unwrap_or_default).chain(cautions).collect());
        }
    }
    let bytes = writer.into_inner().expect("memory takes any write");
    String::from_utf8(bytes).expect("the fields are UTF-8")
}

fn csv_field(cell: &Cell) -> Option<String> {
    match cell {
        Cell::Text(text) | Cell::Prose(text) => Some(spreadsheet_text(text)),
        // A spreadsheet would read a leading plus sign as a formula.
        Cell::Difference(difference) => Some(format!("{difference:.2}")),
        Cell::Score(score) => Cell::Figure(score.value).shown(),
        _ => cell.shown(),
    }
}

pub(super) fn json(tables: &[Table]) -> String {
    let tables: Vec<_> = tables.iter().map(JsonTable::of).collect();
    serde_json::to_string_pretty(&tables).expect("the keys are strings") + "\n"
}

#[derive(Serialize)]
struct JsonTable<'a> {
    title: &'a str,
    rows: Vec<JsonRow<'a>>,
    notes: &'a [String],
}

impl<'a> JsonTable<'a> {
    fn of(table: &'a Table) -> Self {
        let rows = table.rows.iter().map(|cells| JsonRow { columns: &table.columns, cells });
        Self { title: &table.title, rows: rows.collect(), notes: &table.notes }
    }
}

struct JsonRow<'a> {
    columns: &'a [Column],
    cells: &'a [Cell],
}

impl Serialize for JsonRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys = self.columns.iter().map(|column| &column.key);
        serializer.collect_map(keys.zip(self.cells.iter().map(json_value)))
    }
}

fn json_value(cell: &Cell) -> Value {
    match cell {
        Cell::Text(text) | Cell::Prose(text) => json!(text),
        Cell::Count(count) => json!(count),
        _ => json!(cell.rounded()),
    }
}

impl Cell {
    /// The cell's number, rounded as every format shows it. It is `None` unless the number is finite.
    pub fn rounded(&self) -> Option<f64> {
        let shown = csv_field(self).filter(|_| self.as_text().is_none())?;
        shown.parse().ok().filter(|number: &f64| number.is_finite())
    }
}
