//! Word and grapheme vectors from raw text, as in section 4.2 of Bacon 2020. None of it needs libtorch.

pub mod graphemes;
mod markup;
mod matrix;
mod pages;
mod pretrained;
mod segment;
mod skipgram;
mod vocabulary;

pub use markup::plain_text;
pub use pretrained::Vectors;
pub use segment::corpus_sentences;
pub use skipgram::{SkipGram, SkipGramError, Unit};
