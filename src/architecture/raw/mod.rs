//! The steps that read raw text: a corpus, and vectors from it.

mod corpus;
mod markup;
mod sentences;
mod tokens;
mod vectors;

pub(super) use corpus::{CorpusStep, Segmenter};
pub(super) use sentences::split_sentences;
pub(super) use vectors::VectorsStep;
