//! The trait that every system stands behind, and the ways to call it.

mod contract;
mod rules;
mod stored;

pub use contract::{System, SystemError, accuracy, predict, validate, validate_withheld};
pub use rules::{TreebankText, TreebankWord, predict_with_rules};
pub use stored::Stored;
