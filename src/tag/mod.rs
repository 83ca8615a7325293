//! Labels users' own text, as a stream.

mod input;
mod output;
mod tagger;

pub use input::InputFormat;
pub use output::{Detail, TagFormat};
pub use tagger::{TagError, Tagger};
