//! GitHub-flavoured Markdown.

use super::table::printable;
use super::{Cell, Table};

pub(super) fn markdown(table: &Table, notes: &[&str]) -> String {
    let columns: Vec<_> = table.shown_columns().collect();
    let line = |cell: &dyn Fn(usize) -> String| {
        let cells: Vec<_> = columns.iter().map(|&column| cell(column)).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let mut text = format!("**{}**\n\n", escape(&table.title));
    text += &line(&|column| escape(&table.columns[column].full_heading()));
    text += &line(&|column| if table.is_numeric(column) { "--:" } else { ":--" }.to_owned());

    // No cell can span others, so a section's heading takes the column with the most room.
    let is_prose =
        |&column: &usize| table.rows.iter().any(|row| matches!(row[column], Cell::Prose(_)));
    let is_text = |&column: &usize| !table.is_numeric(column);
    let shown = || columns.iter().copied();
    let roomiest = shown().find(is_prose).or(shown().find(is_text)).or(shown().next());
    for (index, row) in table.rows.iter().enumerate() {
        if let Some(section) = table.sections.get(&index) {
            text += &line(&|column| match Some(column) == roomiest {
                true => format!("*{}*", escape(section)),
                false => String::new(),
            });
        }
        text += &line(&|column| cell(&row[column]));
    }
    text.extend(notes.iter().map(|note| format!("\n{}\n", escape(note))));
    text
}

fn cell(cell: &Cell) -> String {
    let bold = if cell.is_best() { "**" } else { "" };
    let interval = cell.interval().map(|interval| format!(" {interval}")).unwrap_or_default();
    let shown = escape(&cell.shown_or_dash());
    format!("{bold}{shown}{bold}{}", escape(&(cell.suffix() + &interval)))
}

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
