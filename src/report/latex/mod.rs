//! Tables for pdflatex, with booktabs and longtable.

mod caption;
mod shape;
mod tables;
mod text;

pub use caption::label_of_title;
pub(super) use tables::latex;
pub(super) use text::escape;
