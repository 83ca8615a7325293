//! Latin as people write it: its spellings, its words and its sentences.

mod sentences;
mod spelling;
mod tokens;

pub use sentences::{Sentences, TextError};
pub use spelling::{Kind, ROMAN_NUMERAL, fold, is_roman_numeral};
pub use tokens::Token;

pub(crate) use spelling::usual_spelling;
