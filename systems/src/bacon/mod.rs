//! The part-of-speech tagger of Bacon 2020: a BiLSTM over word vectors and a grapheme LSTM.

mod model;
mod network;
mod tagger;

pub use model::Model;
pub use tagger::Tagger;
