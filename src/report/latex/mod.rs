//! Tables for pdflatex, with booktabs and longtable.

mod tables;
mod text;

pub(super) use tables::latex;
pub(super) use text::escape;
