//! One self-contained HTML page. Its templates escape every value, and its policy forbids requests.

mod axis;
mod curves;
mod frame;
mod gaps;
mod leaderboard;
mod notebook;
mod page;
mod palette;
mod ranking_page;
mod search;
mod sections;
mod verdicts;

pub use gaps::published_plot;
pub use notebook::notebook;
pub use page::{Page, RunSummary};
pub use ranking_page::{is_ranking_page, ranking_page};
pub use search::search_plot;
