//! Labels users' own text, as a stream. [`Tagger`] is the way in.

mod crew;
mod input;
mod labelling;
mod merge;
mod options;
mod output;
mod splitting;
mod tagger;
mod unit;
mod words;

pub use input::InputFormat;
pub use options::{Detail, Enclitics, MAX_ALTERNATIVES, Style, TagFormat};
pub use tagger::{MAX_TAGGED_BYTES, TagError, Tagger};
pub use words::TaggedWord;
