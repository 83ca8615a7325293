//! One self-contained HTML page. Its templates escape every value, and its policy forbids requests.

mod chart;
mod notebook;
mod page;
mod plots;
mod sections;

pub use notebook::notebook;
pub use page::Page;
pub use plots::published_plot;
