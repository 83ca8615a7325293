//! Recipes: the TOML files that describe systems. `docs/training.md` lists their keys.

mod bacon;
mod load;
mod overrides;
mod schedule;
mod settings;
mod transducer;

pub use bacon::{Bacon, BaconNetwork, BaconPrediction, CorpusSettings, Unseen};
pub use load::{Recipe, RecipeError, Size};
pub use overrides::Override;
pub use schedule::{OptimiserKind, Precision, Schedule, Selection};
pub use settings::{Architecture, DataSettings, Fraction, Settings};
pub use transducer::{
    Context, Decoders, FeatureSite, Transducer, TransducerNetwork, TransducerPrediction,
};
