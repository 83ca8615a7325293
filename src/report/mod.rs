//! Tables: what goes into them, and their five formats.

mod checks;
mod claims;
mod errors;
mod html;
mod rankings;
mod records;
mod render;
mod reruns;
mod results;
mod runs;
mod scores;
mod sweeps;
mod table;
mod tagged;
mod task_columns;

pub use checks::{leaks, moves, problems};
pub use claims::{claims, claims_by_paper, verdicts};
pub use errors::{ErrorAnalysis, Section};
pub use html::{Page, notebook, published_plot};
pub use rankings::{leaderboard, pairs};
pub use render::{OutputFormat, render};
pub use reruns::{Rerun, reruns};
pub use results::{Results, StaleCounts};
pub use runs::{learning_curve, validation, withheld};
pub use scores::{counts, pair, scorecard};
pub use sweeps::{jobs, sweep};
pub use table::{Cell, Column, Table};
pub use tagged::tagged;
