//! The trait that every system stands behind, and the systems that need no libtorch.

mod command;
mod contract;
mod ensemble;
mod lookup;
mod stored;

pub use command::{CommandError, CommandSettings, Outside};
pub use contract::{System, SystemError, predict, validate, validate_withheld};
pub use ensemble::Ensemble;
pub use lookup::Lookup;
pub use stored::Stored;
