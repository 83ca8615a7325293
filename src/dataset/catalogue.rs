//! What a manifest tells readers of its systems, and the works to cite. None of it bears on a result.

use serde::Deserialize;

/// How a system is presented.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SystemEntry {
    /// A few words that can stand in a paper's table.
    pub title: String,
    /// A sentence on how it works.
    pub about: Option<String>,
    /// The key of the work that describes it.
    pub work: Option<String>,
}

/// A publication.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Work {
    /// Its authors and year, as a table's heading gives them.
    pub label: String,
    /// Its whole BibTeX entry.
    pub bibtex: String,
}
