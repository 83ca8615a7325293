//! Tables: what goes into them, and their five formats.

mod brief;
mod campaign;
mod checks;
mod citations;
mod claims;
mod errors;
mod html;
mod latex;
mod layout;
mod markdown;
mod notes;
mod rankings;
mod records;
mod render;
mod reruns;
mod results;
mod runs;
mod scoreboard;
mod scores;
mod stack;
mod sweeps;
mod table;
mod tagged;
mod task_columns;
mod team_problems;
mod terminal;

pub use brief::brief_verdicts;
pub use campaign::{campaign_changes, campaign_copies, campaign_ranking, campaign_status};
pub use checks::{leaks, moves, problems};
pub use citations::citations;
pub use claims::{claims, claims_by_paper, verdicts};
pub use errors::{ErrorAnalysis, Section};
pub use html::{
    Page, RunSummary, is_ranking_page, notebook, published_plot, ranking_page, search_plot,
};
pub use latex::label_of_title;
pub use notes::merge_notes;
pub use rankings::{leaderboard, pairs};
pub use render::{OutputFormat, render, render_for_terminal};
pub use reruns::{Rerun, reruns};
pub use results::{Results, StaleCounts};
pub use runs::{learning_curve, validation, withheld};
pub use scoreboard::{Presentation, scoreboard, scoreboards};
pub use scores::{counts, pair, scorecard};
pub use stack::stack;
pub use sweeps::{jobs, sweep};
pub use table::{Cell, Column, Fitting, Score, Table};
pub use tagged::tagged;
pub use team_problems::ProblemFile;
pub use terminal::Terminal;
