//! The formats of a table.

use super::Table;
use super::latex::latex;
use super::markdown::markdown;
use super::notes::first_mentions;
use super::records::{csv, json};
use super::terminal::{Style, terminal};

/// How tables are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputFormat {
    /// Aligned columns, for a terminal of 120.
    #[default]
    Table,
    /// GitHub-flavoured Markdown.
    Markdown,
    /// One header and the rows, without titles or notes.
    Csv,
    /// An array of tables, each with `title`, `rows` and `notes`.
    Json,
    /// Tables for a text width of 16 cm, which need booktabs and longtable.
    Latex,
}

/// Writes tables in a format, with their text escaped for it. For people, a note that several
/// tables share stands under the first.
pub fn render(tables: &[Table], format: OutputFormat) -> String {
    match format {
        OutputFormat::Table => each(tables, |table, notes| terminal(table, notes, Style::Plain)),
        OutputFormat::Markdown => each(tables, markdown),
        OutputFormat::Latex => latex(tables),
        OutputFormat::Csv => csv(tables),
        OutputFormat::Json => json(tables),
    }
}

/// As [`OutputFormat::Table`], with the escape codes that make the best figures bold.
pub fn render_with_bold(tables: &[Table]) -> String {
    each(tables, |table, notes| terminal(table, notes, Style::Bold))
}

fn each(tables: &[Table], one: fn(&Table, &[&str]) -> String) -> String {
    first_mentions(tables).map(|(table, notes)| one(table, &notes)).collect::<Vec<_>>().join("\n")
}
