//! What a command would print, kept for a program that embeds it.

use crate::report::Table;

/// A command's results.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// What would go to stdout.
    pub tables: Vec<Table>,
    /// What would go to stderr after `note: `.
    pub notes: Vec<String>,
}
