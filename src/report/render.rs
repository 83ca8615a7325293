//! The formats of a table, and the three of them that are for people.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement};
use unicode_width::UnicodeWidthStr;

use super::records::{csv, json};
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
        OutputFormat::Json => json(tables),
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
    let wraps = table.rows.iter().flatten().any(|cell| matches!(cell, Cell::Prose(_)));
    let line = |text: &String| match wraps {
        true => textwrap::fill(&printable(text), usize::from(WIDTH)) + "\n",
        false => printable(text) + "\n",
    };
    let grid = if wraps { wrapped_grid(table) } else { aligned_grid(table) };
    let notes: String = table.notes.iter().map(line).collect();
    let gap = if notes.is_empty() { "" } else { "\n" };
    format!("{}\n{grid}{gap}{notes}", line(&table.title))
}

/// The layout of [`wrapped_grid`] where nothing wraps. All pairs of 200 systems make over a million
/// cells, for which `comfy_table` would take 300 MB more.
fn aligned_grid(table: &Table) -> String {
    let (headings, rows) = table.grid(printable);
    let widest =
        |column: usize| rows.iter().chain([&headings]).map(|row| row[column].width()).max();
    let widths: Vec<_> = (0..headings.len()).filter_map(widest).collect();
    let numeric: Vec<_> = table.numeric().collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if numeric[column] {
                format!(" {padding}{cell} ")
            } else {
                format!(" {cell}{padding} ")
            }
        });
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    let mut grid = line(&headings) + &"─".repeat(widths.iter().map(|width| width + 2).sum()) + "\n";
    grid.extend(rows.iter().map(line));
    grid
}

/// Only the columns of running text give way.
fn wrapped_grid(table: &Table) -> String {
    let (headings, rows) = table.grid(printable);
    let mut grid = comfy_table::Table::new();
    grid.load_preset(comfy_table::presets::NOTHING).set_header(headings).add_rows(rows);
    grid.set_style(comfy_table::TableComponent::HeaderLines, '─');
    grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH);
    for (column, numeric) in grid.column_iter_mut().zip(table.numeric()) {
        column.set_cell_alignment(if numeric { CellAlignment::Right } else { CellAlignment::Left });
        if !table.rows.iter().any(|row| matches!(row[column.index], Cell::Prose(_))) {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    grid.trim_fmt() + "\n"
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
