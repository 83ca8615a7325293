//! The one check that keeps test text from a model. `docs/leaks.md` gives its rules.
//!
//! ```
//! use evalatin::dataset::guard::{Guard, Words};
//!
//! let mut guard = Guard::default();
//! guard.protect(&Words::of(["Gallia est omnis diuisa in partes tres".split(' ')]));
//! let edition = Words::of(["GALLIA EST OMNIS DI VISA IN PARTES TRES .".split(' ')]);
//! assert_eq!(guard.search(&edition).covered.iter().filter(|&&is| is).count(), 8);
//! ```

mod fingerprint;
mod lists;
mod search;
mod variants;
mod words;

pub use fingerprint::Fingerprint;
pub use lists::TestVocabulary;
pub use search::{Guard, Overlap, RUN_WORDS, SAME_WORK, SENTENCE_WORDS};
pub use words::{WordSet, Words};
