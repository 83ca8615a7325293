//! Latin as people write it: its spellings, its words and its sentences.

mod consonants;
mod enclitic;
mod markup;
mod sentences;
mod skeleton;
mod spelling;
mod tokens;

pub use consonants::with_v;
pub use enclitic::Enclitic;
pub use markup::{RawFormat, plain_text};
pub use sentences::{Sentences, TextError};
pub use skeleton::push_skeleton;
pub use spelling::{Kind, ROMAN_NUMERAL, fold, is_roman_numeral};
pub use tokens::Token;

pub(crate) use spelling::usual_spelling;
