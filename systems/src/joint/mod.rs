//! The network of our joint tagger and lemmatiser. All else of it is in [`evalatin::joint`].

mod model;
mod network;
mod tagger;

pub use model::Model;
pub use tagger::Tagger;
