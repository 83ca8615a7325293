//! A harness for EvaLatin, the shared task on Latin lemmas, parts of speech and features.
//!
//! This crate never links libtorch. Neural systems live in `evalatin-systems`, whose worker
//! [`pipeline::Runner`] starts as a child process.
//!
//! ```
//! use evalatin::corpus::{Document, Task};
//!
//! let (gold, _) = Document::read("gold", &b"1\tarma\tarma\tNOUN\n2\tcano\tcano\tVERB\n\n"[..])?;
//! let (ours, _) = Document::read("ours", &b"1\tarma\tarmo\tNOUN\n2\tcano\tcano\tVERB\n\n"[..])?;
//! let scores = evalatin::score::evaluate(&gold, &ours)?.scores;
//! assert_eq!(scores[&Task::Lemma].percent(), 50.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
pub mod architecture;
pub mod cli;
pub mod corpus;
pub mod dataset;
mod dot;
pub mod edition;
pub mod interrupt;
pub mod onnx;
pub mod pipeline;
pub mod plan;
pub mod progress;
pub mod random;
pub mod recipe;
pub mod report;
pub mod runtime;
pub mod score;
pub mod storage;
pub mod submission;
pub mod system;
pub mod tag;
pub mod text;
pub mod vectors;

/// This release.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The commit that this build is from, with `-dirty` if the code had uncommitted changes.
pub const COMMIT: &str = env!("EVALATIN_COMMIT");
