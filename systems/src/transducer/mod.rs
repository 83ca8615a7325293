//! The hard-attention edit transducer of Wu & Nicolai 2020, after Makarov & Clematide 2018.
//!
//! A pointer moves over the form while a decoder chooses to copy, step or insert. The paper's six
//! systems are this one network under two settings, `decoders` and `context`.

mod analyser;
mod edits;
mod inventory;
mod model;
mod network;
mod search;

pub use analyser::Analyser;
pub use edits::{Action, Tape, oracle};
pub use model::Model;
