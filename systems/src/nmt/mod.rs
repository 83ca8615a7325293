//! The NMT baseline of Wu & Nicolai 2020: OpenNMT's default model, which translates a word and its
//! two neighbours into the word's lemma, or into its tag.

mod model;
mod network;
mod pair;
mod pieces;
mod search;
mod translator;

pub use model::Model;
pub use pair::Pair;
pub use pieces::Pieces;
pub use translator::Translator;
