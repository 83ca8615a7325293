//! Text that stays text in a spreadsheet.

/// A spreadsheet runs a cell that starts like a formula; an apostrophe keeps it text.
pub(crate) fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
