//! The steps that read raw text: a corpus, and vectors from it.

mod corpus;
mod vectors;

pub(super) use corpus::{CorpusStep, Segmenter};
pub(super) use vectors::VectorsStep;
