//! One self-contained HTML page. Its templates escape every value, and its policy forbids requests.

mod chart;
mod page;
mod plots;

pub use page::page;
pub use plots::published_plot;
