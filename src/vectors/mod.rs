//! Word and grapheme vectors from raw text, as in section 4.2 of Bacon 2020. None of it needs libtorch.

pub mod graphemes;
mod matrix;
mod packed;
mod pages;
mod pretrained;
mod segment;
mod skipgram;
mod vocabulary;
mod word_map;

pub use packed::PackedVectors;
pub use pretrained::Vectors;
pub use segment::corpus_sentences;
pub use skipgram::{SkipGram, SkipGramError, Unit};
pub use word_map::WordMap;
