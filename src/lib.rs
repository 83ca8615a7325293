//! A harness for EvaLatin, the shared task on Latin lemmas, parts of speech and features.
//!
//! Start with [`api`], which has a typed function for each main command. This crate never links
//! libtorch: the neural systems are in `evalatin-systems`, whose worker [`pipeline::Runner`] starts
//! as a child process.
//!
//! # Tag a text
//!
//! Tagging needs ONNX Runtime, which `evalatin setup --onnx` installs.
//!
//! ```
//! use evalatin::api::{self, Input, TagOptions};
//!
//! let mut model = api::load_model(api::load_engine()?, None)?;
//! let text = Input::Text("Gallia est omnis divisa in partes tres.".into());
//! let tagged = api::tag(&mut model, &text, &TagOptions::default())?;
//! assert_eq!(tagged.sentences[0][5].lemma, "pars");
//! # Ok::<(), api::Error>(())
//! ```
//!
//! # Score against your own gold labels
//!
//! ```
//! use evalatin::api::{self, Context, Input};
//! use evalatin::corpus::Task;
//!
//! let context = Context::open("sample", None)?.with_notes(|note| eprintln!("{note}"));
//! let gold = Input::Text("1\tarma\tarma\tNOUN\n2\tcano\tcano\tVERB\n\n".into());
//! let ours = Input::Text("1\tarma\tarmo\tNOUN\n2\tcano\tcano\tVERB\n\n".into());
//! let scores = api::score_against(&context, &gold, &ours)?.evaluation.scores;
//! assert_eq!(scores[&Task::Lemma].percent(), 50.0);
//! # Ok::<(), api::Error>(())
//! ```
//!
//! # Evaluate systems on a task
//!
//! A system is a file or folder of CoNLL-U, or the name of a stored system. This example writes two
//! trivial ones for the built-in task `sample`: one calls every word a noun, and the other a verb.
//!
//! ```
//! use evalatin::analysis::Tolerance;
//! use evalatin::api::{self, CompareOptions, Context, ErrorsOptions, Input, TableOptions, View};
//! use evalatin::corpus::Task;
//! use evalatin::report::{OutputFormat, Section, render};
//!
//! let context = Context::open("sample", None)?;
//! let folder = tempfile::tempdir()?;
//! let mut systems = Vec::new();
//! for upos in ["NOUN", "VERB"] {
//!     let mut conllu = String::new();
//!     for (_, text) in context.dataset()?.all_blind()? {
//!         for forms in text.blind().sentences {
//!             for (id, form) in (1..).zip(forms) {
//!                 conllu += &format!("{id}\t{form}\t{form}\t{upos}\n");
//!             }
//!             conllu += "\n";
//!         }
//!     }
//!     let path = folder.path().join(format!("{upos}.conllu"));
//!     std::fs::write(&path, conllu)?;
//!     systems.push(path);
//! }
//!
//! // Score one system on each split and text.
//! let scores = api::score(&context, &Input::Path(systems[0].clone()))?;
//! assert!(scores.accuracy[&Task::Pos]["sample-verse"] < 50.0);
//!
//! // Test the difference between the two. Their lemmas are the same, so p is 1.
//! let rankings = api::compare(&context, &systems, CompareOptions::default())?.rankings;
//! assert_eq!((rankings[0].metric, rankings[0].pairs[0].p), (Task::Lemma.into(), 1.0));
//!
//! // Make a table for a paper.
//! let options = TableOptions { systems: systems.clone(), ..TableOptions::default() };
//! let tables = api::table(&context, &View::Systems(options))?;
//! assert!(render(&tables, OutputFormat::Latex).contains("VERB"));
//!
//! // List the three commonest errors among the lemmas, and the three among the tags.
//! let options = ErrorsOptions { only: vec![Section::Commonest], top: Some(3), ..Default::default() };
//! assert_eq!(api::errors(&context, &systems[0], &options)?[0].rows.len(), 6);
//!
//! // Record the scores, change a system, and check for a regression.
//! let snapshot = folder.path().join("scores.json");
//! api::update_snapshot(&context, &snapshot, &systems)?;
//! std::fs::write(&systems[0], std::fs::read_to_string(&systems[0])?.replace("NOUN", "SYM"))?;
//! assert!(api::check(&context, &snapshot, &systems, Tolerance::default())?.failures > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
pub mod api;
pub mod architecture;
pub mod campaign;
pub mod cli;
pub mod corpus;
pub mod dataset;
mod dot;
pub mod edition;
pub mod interrupt;
pub mod metric;
pub mod onnx;
mod parallel;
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

/// The version of this release.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The commit that this build is from, with `-dirty` if the code had uncommitted changes.
pub const COMMIT: &str = env!("EVALATIN_COMMIT");
