//! Text that stays text in a spreadsheet.

/// A spreadsheet runs a cell that starts like a formula; an apostrophe keeps it text.
pub(crate) fn spreadsheet_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// A cell's text without the apostrophe that [`spreadsheet_text`] has put before it.
pub(crate) fn from_spreadsheet_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| spreadsheet_text(text) == cell).unwrap_or(cell)
}
