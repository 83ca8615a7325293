//! The limits on an edition, and the reasons for refusing one.

use crate::text::TextError;

/// XML and HTML are held whole, and so have a limit. Perseus's largest file has under 10 MiB.
pub const MAX_MARKUP_BYTES: u64 = 256 << 20;

/// How deeply the elements of TEI and other XML may nest. Each element looks through those around it,
/// so the time grows with the square of the depth.
pub const MAX_TEI_DEPTH: usize = 100;

/// The longest citation. Each word is written with its citation, so a long one would multiply the
/// size of the output. A CTS URN with its passage has under 100 bytes.
pub const MAX_CITATION_BYTES: usize = 200;

/// A file that cannot be read as an edition. Lines count from 1.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum EditionError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("it is {0}; save its text as plain text, TEI or HTML")]
    OtherFormat(String),
    #[error(
        "line {line} has the markup {markup}; name its format with --from, or take the markup out"
    )]
    InText { line: u64, markup: String },
    #[error("line {line}: {cause}; correct the markup, or save the text as plain text")]
    Markup { line: u64, cause: String },
    #[error(
        "line {line}: the label in angle brackets is longer than the limit of {MAX_CITATION_BYTES} bytes; shorten it"
    )]
    LongCitation { line: u64 },
    #[error("it is XML or HTML of over {} MiB; split it", MAX_MARKUP_BYTES >> 20)]
    TooLarge,
}
