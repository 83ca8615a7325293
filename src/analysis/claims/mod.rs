//! Checks what papers claim against the data and the stored runs. `docs/claims.md` gives the rules.

mod file;
mod judge;
mod measure;

pub use file::{Claim, Claims};
pub use judge::{Evidence, Finding, Verdict};
