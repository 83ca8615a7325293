//! Checks what papers claim against the data and the stored runs. `docs/claims.md` gives the rules.
//!
//! ```
//! use evalatin::analysis::claims::{Claims, Evidence};
//! use evalatin::dataset::Manifest;
//! use evalatin::submission::Store;
//!
//! let manifest = Manifest::find(Manifest::EVALATIN_2020.as_ref())?;
//! let store = Store::new("submissions", &manifest.name);
//! // `Evidence::gather` also reads the task's data, which most claims need.
//! let evidence = Evidence::from_records(&manifest, &store)?;
//! for finding in Claims::of(&manifest)?.assess(&evidence)?.findings {
//!     println!("{}: {}", finding.says, finding.verdict);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accuracies;
mod answer;
mod check;
mod comparison;
mod evidence;
mod figure;
mod file;
mod finding;
mod judge;
mod measure;
mod paper;
mod pools;
mod region;
mod search;
mod selection;
mod words;

pub use accuracies::shown_gap;
pub use answer::Answer;
pub use evidence::Evidence;
pub use file::{Claim, Claims, Tolerances};
pub use finding::{Assessment, Finding, Kind, Verdict};
pub use paper::{Paper, Reading};
