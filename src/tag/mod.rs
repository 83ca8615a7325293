//! Labels users' own text, as a stream. Start with [`Tagger`].
//!
//! `input` reads sentences, `labelling` annotates them in batches on the threads of a `pool`, and
//! `output` writes them. Tokens stay typed values until they are written.

mod conllu;
mod error;
mod input;
mod labelling;
mod merge;
mod options;
mod output;
mod pool;
mod sentence;
mod tagger;
mod words;

pub use error::TagError;
pub use input::InputFormat;
pub use options::{Detail, Enclitics, MAX_ALTERNATIVES, Style, TagFormat};
pub use tagger::{MAX_TAGGED_BYTES, Tagger};
pub use words::TaggedWord;
