//! Latin as people write it: its spellings, its words and its sentences.

mod consonants;
mod enclitic;
mod markup;
mod pieces;
mod sentences;
mod skeleton;
mod spelling;
mod tokens;
mod xml;

pub use consonants::with_v;
pub use enclitic::Enclitic;
pub use markup::{RawFormat, plain_text};
pub use pieces::TextError;
pub use sentences::Sentences;
pub use skeleton::push_skeleton;
pub use spelling::{Kind, ROMAN_NUMERAL, fold, is_roman_numeral};
pub use tokens::Token;

pub(crate) use markup::{sealed_format, split_citation};
pub(crate) use pieces::Pieces;
pub(crate) use spelling::usual_spelling;
pub(crate) use tokens::is_separator;
pub(crate) use xml::{Element, Node, Nodes, Syntax};
