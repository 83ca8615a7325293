//! The input of `score` and `tag`.

use std::path::PathBuf;

use crate::corpus::InMemoryText;
use crate::storage::input_name;

/// Words to score or to tag.
#[derive(Clone, Debug)]
pub enum Input {
    /// A file, or `-` for stdin. [`score`](super::score()) also takes a folder or a stored system.
    Path(PathBuf),
    /// What a file would contain: CoNLL-U, or for tagging also plain text, TEI, Tesserae or HTML.
    Text(String),
    /// Sentences that are already split into words.
    Words(InMemoryText),
}

impl Input {
    /// What messages call the input.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Path(path) => input_name(path),
            Self::Text(_) => "the text".to_owned(),
            Self::Words(text) => text.name.clone(),
        }
    }
}
