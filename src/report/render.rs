//! The five formats of a table.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement};
use serde_json::{Map, Value, json};

use super::{Cell, Table};

/// The columns of a terminal that running text is wrapped to.
const WIDTH: u16 = 120;

/// How tables are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    /// Aligned columns, for a terminal.
    #[default]
    Table,
    /// GitHub-flavoured Markdown.
    Markdown,
    /// One header and the rows, without titles or notes.
    Csv,
    /// An array of tables, each with `title`, `rows` and `notes`.
    Json,
    /// `table` floats that need no package.
    Latex,
}

/// Writes tables in a format, with their text escaped for it.
pub fn render(tables: &[Table], format: OutputFormat) -> String {
    let each = |one: fn(&Table) -> String| tables.iter().map(one).collect::<Vec<_>>().join("\n");
    match format {
        OutputFormat::Table => each(terminal),
        OutputFormat::Markdown => each(markdown),
        OutputFormat::Latex => each(latex),
        OutputFormat::Csv => csv(tables),
        OutputFormat::Json => format!("{:#}\n", tables.iter().map(json).collect::<Value>()),
    }
}

impl Table {
    /// Whether each column holds numbers, and so is aligned to the right.
    pub(super) fn numeric(&self) -> impl Iterator<Item = bool> {
        (0..self.columns.len())
            .map(|column| !self.rows.iter().any(|row| row[column].as_text().is_some()))
    }

    /// The headings and then each row, for people to read.
    pub(super) fn grid(&self, escape: fn(&str) -> String) -> (Vec<String>, Vec<Vec<String>>) {
        let show = |cell: &Cell| match cell {
            Cell::Text(text) | Cell::Prose(text) => escape(text),
            _ => cell.shown().unwrap_or("-".to_owned()),
        };
        let headings = self.columns.iter().map(|column| escape(&column.heading)).collect();
        (headings, self.rows.iter().map(|row| row.iter().map(show).collect()).collect())
    }
}

/// Spells out control characters, which would break a row or command the terminal.
fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

fn terminal(table: &Table) -> String {
    let (headings, rows) = table.grid(printable);
    let mut grid = comfy_table::Table::new();
    grid.load_preset(comfy_table::presets::NOTHING).set_header(headings).add_rows(rows);
    grid.set_style(comfy_table::TableComponent::HeaderLines, '─');
    for (column, numeric) in grid.column_iter_mut().zip(table.numeric()) {
        column.set_cell_alignment(if numeric { CellAlignment::Right } else { CellAlignment::Left });
    }
    let is_prose = |column| table.rows.iter().any(|row| matches!(row[column], Cell::Prose(_)));
    let wraps = (0..table.columns.len()).any(is_prose);
    if wraps {
        grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH);
        for column in grid.column_iter_mut().filter(|column| !is_prose(column.index)) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    let line = |text: &String| match wraps {
        true => textwrap::fill(&printable(text), usize::from(WIDTH)) + "\n",
        false => printable(text) + "\n",
    };
    let notes: String = table.notes.iter().map(line).collect();
    let gap = if notes.is_empty() { "" } else { "\n" };
    format!("{}\n{}\n{gap}{notes}", line(&table.title), grid.trim_fmt())
}

fn markdown(table: &Table) -> String {
    fn escape(text: &str) -> String {
        let escape_one = |c| match c {
            '<' => "&lt;".to_owned(),
            '>' => "&gt;".to_owned(),
            '&' => "&amp;".to_owned(),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => format!("\\{c}"),
            _ => c.to_string(),
        };
        printable(text).chars().map(escape_one).collect()
    }
    let (headings, rows) = table.grid(escape);
    let rule =
        table.numeric().map(|numeric| if numeric { "--:" } else { ":--" }.to_owned()).collect();
    let lines: String = [headings, rule]
        .into_iter()
        .chain(rows)
        .map(|row| format!("| {} |\n", row.join(" | ")))
        .collect();
    let notes: String = table.notes.iter().map(|note| format!("\n{}\n", escape(note))).collect();
    format!("**{}**\n\n{lines}{notes}", escape(&table.title))
}

fn latex(table: &Table) -> String {
    fn escape(text: &str) -> String {
        let escape_one = |c| match c {
            '\\' => r"\textbackslash{}".to_owned(),
            '~' => r"\textasciitilde{}".to_owned(),
            '^' => r"\textasciicircum{}".to_owned(),
            '<' => r"\textless{}".to_owned(),
            '>' => r"\textgreater{}".to_owned(),
            '|' => r"\textbar{}".to_owned(),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            // At the start of a row, the `\\` before it would take these as its own.
            '[' | '*' => format!("{{{c}}}"),
            _ => c.to_string(),
        };
        printable(text).chars().map(escape_one).collect()
    }
    let (headings, rows) = table.grid(escape);
    let line = |row: &Vec<String>| format!("{} \\\\\n", row.join(" & "));
    let alignment: String =
        table.numeric().map(|numeric| if numeric { 'r' } else { 'l' }).collect();
    let notes: String = table
        .notes
        .iter()
        .map(|note| format!("\\par{{\\footnotesize {}}}\n", escape(note)))
        .collect();
    format!(
        "\\begin{{table}}\n\\centering\n\\caption{{{}}}\n\\begin{{tabular}}{{{alignment}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n{notes}\\end{{table}}\n",
        escape(&table.title),
        line(&headings),
        rows.iter().map(line).collect::<String>(),
    )
}

/// Several tables share one header, and a first column gives each row's table.
fn csv(tables: &[Table]) -> String {
    let escape = crate::storage::spreadsheet_text;
    let mut keys = Vec::new();
    for column in tables.iter().flat_map(|table| &table.columns) {
        if !keys.contains(&&column.key) {
            keys.push(&column.key);
        }
    }
    let first = |text: &str| (tables.len() > 1).then(|| escape(text));
    let mut records = vec![
        first("table").into_iter().chain(keys.iter().map(|key| escape(key))).collect::<Vec<_>>(),
    ];
    for table in tables {
        for row in &table.rows {
            let field = |key: &&String| match table
                .columns
                .iter()
                .zip(row)
                .find(|(column, _)| column.key == **key)
            {
                Some((_, Cell::Text(text) | Cell::Prose(text))) => escape(text),
                Some((_, Cell::Difference(difference))) => format!("{difference:.2}"),
                found => found.and_then(|(_, cell)| cell.shown()).unwrap_or_default(),
            };
            records.push(first(&table.title).into_iter().chain(keys.iter().map(field)).collect());
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    records
        .iter()
        .try_for_each(|record| writer.write_record(record))
        .expect("the records are equally long");
    String::from_utf8(writer.into_inner().expect("memory takes any write"))
        .expect("the fields are UTF-8")
}

fn json(table: &Table) -> Value {
    let value = |cell: &Cell| match cell {
        Cell::Text(text) | Cell::Prose(text) => json!(text),
        Cell::Count(count) => json!(count),
        // Rounded as in the other formats.
        _ => json!(cell.shown().and_then(|shown| shown.parse::<f64>().ok())),
    };
    let keys = || table.columns.iter().map(|column| column.key.clone());
    let rows: Vec<Map<_, _>> =
        table.rows.iter().map(|row| keys().zip(row.iter().map(value)).collect()).collect();
    json!({ "title": table.title, "rows": rows, "notes": table.notes })
}
