//! Reads an edition into sentences of tokens, each with its citation and offsets, for `tag` and `leaks`.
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
//! A format's reader hands characters to the `scanner`, which has `words` cut them into tokens. Then
//! `stops` joins abbreviations to their stops, `numbering` drops the numbers of verses and sections,
//! and `sentences` groups the rest. The facts about Latin that they need are in [`text`](crate::text).

mod citation;
mod error;
mod html;
mod layout;
mod markup;
mod normal_form;
mod numbering;
mod origin;
mod reader;
mod scanner;
mod sentences;
mod stops;
mod stretch;
mod tei;
mod token;
mod words;

pub use citation::MAX_CITATION_BYTES;
pub use error::{EditionError, MAX_MARKUP_BYTES};
pub use layout::Layout;
pub use normal_form::{Fixed, NormalForm};
pub use reader::Reader;
pub use sentences::NameTest;
pub use tei::MAX_TEI_DEPTH;
pub use token::{EditionToken, Sentence};
