//! A table's caption, label and comments.

use super::text::escape_breakable;
use crate::analysis::is_about_removal;
use crate::report::table::{capitalised, printable};
use crate::report::{Cell, Table};
use crate::storage::Digest;

/// The words of a title that go into a default label.
const LABEL_WORDS: usize = 6;

/// The title, and then the legend as one sentence. A word that is wider than `room` may break.
pub(super) fn caption(table: &Table, room: usize) -> String {
    let mut caption = table.title.clone();
    if !table.legend.is_empty() {
        let stop = if caption.ends_with(['.', '?', '!']) { "" } else { "." };
        caption += &format!("{stop} {}.", capitalised(&table.legend.join("; ")));
    }
    escape_breakable(&caption, room)
}

/// The label that goes with a title of the user's own.
pub fn label_of_title(title: &str) -> String {
    format!("tab:{}", Vec::from_iter(words(title)).join("-"))
}

/// The table's own label, or else the start of its title and a digest of what it shows. The figures
/// are no part of the digest, so a label survives when a system's scores change.
pub(super) fn label(table: &Table) -> String {
    if let Some(label) = &table.label {
        return label.clone();
    }
    let columns = Vec::from_iter(table.shown_columns().map(|column| &table.columns[column].key));
    let names = Vec::from_iter(table.rows.iter().flatten().filter_map(Cell::as_text));
    let digest = Digest::of_json(&(&table.title, columns, names, &table.legend));
    let start = Vec::from_iter(words(&table.title).take(LABEL_WORDS));
    format!("tab:{}-{}", start.join("-"), &digest.short()[..6])
}

fn words(title: &str) -> impl Iterator<Item = String> {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The cautions that a paper's reader must see. That the leak guard removed training sentences makes
/// no score misleading, so it is left to the comments.
pub(super) fn printed_cautions(table: &Table) -> impl Iterator<Item = &str> {
    table.cautions().filter(|caution| !is_about_removal(caution))
}

/// Every note as a comment, so that the source says where the figures come from.
pub(super) fn comments(table: &Table) -> String {
    table.notes.iter().map(|note| format!("% {}\n", printable(note))).collect()
}
