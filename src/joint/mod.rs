//! Our joint tagger and lemmatiser, but for its network. `docs/joint.md` describes the design.
//!
//! Training and ONNX both go through this module, so they give their networks the same numbers.

mod analysis;
mod batch;
mod census;
mod labeller;
mod lemma_list;
mod lesson;
mod lexicon;
mod rules;
mod symbols;

pub use batch::{Batch, CANDIDATES, CASINGS, Rows, Shape, TAGS};
pub use census::{Census, Tally};
pub use labeller::Labeller;
pub use lemma_list::LemmaList;
pub use lesson::{Lesson, Targets};
pub use lexicon::{Evidence, Lexicon};
