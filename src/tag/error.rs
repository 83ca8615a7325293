use std::io;

use crate::corpus::ConlluError;
use crate::edition::EditionError;
use crate::storage::FileError;
use crate::system::SystemError;

/// Input that could not be tagged to its end. All sentences before the fault have been written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum TagError {
    #[error("{name}: {cause}")]
    Edition { name: String, cause: EditionError },
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "{0} has no MISC column for confidences or alternatives; add one, or use `--format csv`"
    )]
    NoMisc(String),
    #[error(
        "{0} changes its columns, and the first have no room for the later ones; give its parts as separate files"
    )]
    OtherColumns(String),
    #[error(
        "{0} has a dependency tree or empty nodes, which splitting its words would break; leave out `--enclitics split`"
    )]
    HasTree(String),
    #[error(
        "{0} is not TEI, and `--format tei` writes the labels into the input's own markup; choose another format"
    )]
    NotTei(String),
    #[error(
        "{0} is not well-formed XML in UTF-8 or UTF-16, so it cannot be written back; correct it"
    )]
    DamagedTei(String),
    #[error(transparent)]
    System(#[from] SystemError),
    #[error("the output: {0}")]
    Output(#[from] io::Error),
}

impl TagError {
    /// Whether the fault lies in the system or in the shared output, so that later inputs would fail too.
    pub(super) fn stops_all_inputs(&self) -> bool {
        matches!(self, Self::System(_) | Self::Output(_))
    }
}
