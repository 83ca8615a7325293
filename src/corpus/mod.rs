//! Text with and without labels, and the reader and writer of CoNLL-U.

mod allowed;
mod conventions;
mod document;
mod fault;
pub mod features;
mod in_memory;
mod labels;
mod layout;
mod parser;
mod passage;
mod quirk;
mod read;
pub mod relations;
mod sentence;
mod syntax;
mod tag_column;
mod task;
mod tree;
mod upos;
mod write;

pub use allowed::{AllowedLemma, AllowedLemmas};
pub use conventions::{Conventions, Scheme};
pub use document::{BLANK, Document, Token, Word};
pub use fault::{ConlluError, Fault, has_conllu_extension};
pub use in_memory::{InMemoryError, InMemoryText, InMemoryWord};
pub use labels::Labels;
pub use passage::{Columns, Line, MAX_PASSAGE_BYTES, MAX_PASSAGE_LINES, Passage, Passages, Role};
pub use quirk::{Quirk, Quirks};
pub use read::{MAX_FILE_BYTES, MAX_LINE_BYTES, Salvage};
pub use sentence::{BlindText, LabelledWord, Sentence, TrainingData};
pub use syntax::{Syntax, SyntaxColumns};
pub use task::{ByTask, Task};
pub use tree::{BrokenTree, TreeFault};
pub use upos::Upos;

pub(crate) use document::is_space_separator;
