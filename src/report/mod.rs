//! Tables: what goes into them, and their five formats.

mod render;
mod results;
mod runs;
mod scores;
mod table;

pub use render::{OutputFormat, render};
pub use results::{Results, StaleCounts};
pub use runs::{learning_curve, validation};
pub use scores::{counts, pair, scorecard};
pub use table::{Cell, Column, Table};
