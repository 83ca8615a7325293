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
//! The reader of a format (`plain`, `tei`, `html`, `alto` or `page`) hands all its text to the `intake`,
//! and says which kind of [`Matter`] it is. The intake counts what is not selected in the [`Account`],
//! and passes the rest to a `scanner`, which has `words` cut it into tokens. Then `stops` joins
//! abbreviations to their stops, `numbering` finds the numbers of verses and sections, and `sentences`
//! groups the rest. The facts about Latin that they need are in [`text`](crate::text).

mod account;
mod alto;
mod error;
mod gutenberg;
mod html;
mod intake;
mod layout;
mod listed;
mod matter;
mod normal_form;
mod numbering;
mod origin;
mod page;
mod plain;
mod reader;
mod scanner;
mod sentences;
mod stops;
mod stretch;
mod tei;
mod token;
mod words;
mod xml;
mod zones;

pub use account::{Account, Amount};
pub use error::{EditionError, MAX_CITATION_BYTES, MAX_MARKUP_BYTES, MAX_TEI_DEPTH};
pub use layout::Layout;
pub use listed::FormTest;
pub use matter::{Matter, Selection};
pub use normal_form::{Fixed, NormalForm};
pub use reader::Reader;
pub use sentences::NameTest;
pub use token::{EditionToken, Sentence};
