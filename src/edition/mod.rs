//! Reads a text as an edition has it, for tagging: the author's words, and where each of them stands.
//!
//! ```
//! use evalatin::edition::{EditionError, Layout, Reader};
//!
//! let mut forms = Vec::new();
//! let lines = "<verg. aen. 1.1>\tArma vi-\n<verg. aen. 1.2>\trumque cano.";
//! Reader::new(Layout::Tesserae).read(lines.as_bytes(), |sentence| {
//!     forms.extend(sentence.tokens.into_iter().map(|token| token.form));
//!     Ok::<_, EditionError>(())
//! })?;
//! assert_eq!(forms, ["Arma", "virumque", "cano", "."]);
//! # Ok::<(), EditionError>(())
//! ```
//!
//! A format's reader hands characters to the `scanner`, which has `words` cut them into tokens. Of
//! those, `labels` drops the numbering, `abbreviations` gives stops to their words, and `sentences`
//! makes sentences.

mod abbreviations;
mod citation;
mod html;
mod labels;
mod markup;
mod reader;
mod reading;
mod scanner;
mod sentences;
mod tei;
mod token;
mod words;

pub use citation::MAX_CITATION_BYTES;
pub use reader::{EditionError, Layout, MAX_MARKUP_BYTES, NameTest, Reader};
pub use reading::{Fixed, Reading};
pub use tei::MAX_TEI_DEPTH;
pub use token::{Sentence, Token};
