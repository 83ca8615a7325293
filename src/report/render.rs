//! The formats of a table.

use super::Table;
use super::latex::latex;
use super::markdown::markdown;
use super::notes::first_mentions;
use super::records::{csv, json};
use super::terminal::{Terminal, terminal};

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
    /// Floats for one or both columns of an ACL paper, which need booktabs and longtable.
    Latex,
}

/// Writes tables in a format, with their text escaped for it. For people, a note that several
/// tables share stands under the first.
pub fn render(tables: &[Table], format: OutputFormat) -> String {
    match format {
        OutputFormat::Table => render_for_terminal(tables, Terminal::default()),
        OutputFormat::Markdown => each(tables, markdown),
        OutputFormat::Latex => latex(tables),
        OutputFormat::Csv => csv(tables),
        OutputFormat::Json => json(tables),
    }
}

/// As [`OutputFormat::Table`], for a terminal of another width or one that shows bold.
pub fn render_for_terminal(tables: &[Table], screen: Terminal) -> String {
    each(tables, |table, notes| terminal(table, notes, screen))
}

fn each(tables: &[Table], one: impl Fn(&Table, &[&str]) -> String) -> String {
    first_mentions(tables).map(|(table, notes)| one(table, &notes)).collect::<Vec<_>>().join("\n")
}
