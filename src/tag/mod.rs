//! Labels users' own text, as a stream.

mod input;
mod merge;
mod output;
mod tagger;
mod words;

pub use input::InputFormat;
pub use output::{Detail, MAX_ALTERNATIVES, TagFormat};
pub use tagger::{MAX_TAGGED_BYTES, TagError, Tagger};
pub use words::TaggedWord;
