//! Word and grapheme vectors from raw text, as in section 4.2 of Bacon 2020. None of it needs libtorch.

mod matrix;
mod packed;
mod pages;
mod pretrained;
mod skipgram;
mod vocabulary;
mod word_map;

pub use packed::PackedVectors;
pub use pretrained::Vectors;
pub use skipgram::{SkipGram, SkipGramError, Unit};
pub use word_map::{Cursor, Near, WordMap};

pub(crate) use word_map::shared_bytes;
