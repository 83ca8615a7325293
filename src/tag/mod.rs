//! Labels users' own text, as a stream. Start with [`Tagger`].
//!
//! `input` reads sentences, and the `queue` gathers them into batches. `labelling` annotates those on
//! the threads of a `pool`. `delivery` then passes each sentence to its input's `output`, which may be
//! a file in the `out_folder`. Tokens stay typed values until they are written.

mod conllu;
mod delivery;
mod error;
mod files;
mod input;
mod labelling;
mod lexicon;
mod merge;
mod options;
mod out_folder;
mod out_names;
mod output;
mod parse_terms;
mod pool;
mod queue;
mod sentence;
mod tagger;
mod tei;
mod text;
mod words;

pub use delivery::{Event, InputOutcome, InputSummary};
pub use error::TagError;
pub use files::{InputFile, find_inputs};
pub use input::InputFormat;
pub use lexicon::{BadRows, LexiconError, UserLexicon};
pub use options::{Detail, Enclitics, MAX_ALTERNATIVES, Style, TagFormat};
pub use out_folder::{OutputFile, plan_outputs};
pub use tagger::{MAX_TAGGED_BYTES, TagInput, Tagger};
pub use tei::TeiReport;
pub use words::TaggedWord;
