//! Recipes: the TOML files that describe systems. `docs/recipes.md` lists their keys.

mod load;
mod overrides;
mod settings;

pub use load::{Recipe, RecipeError, Size};
pub use overrides::Override;
pub use settings::{
    Architecture, Bacon, BaconNetwork, BaconPrediction, CorpusSettings, DataSettings, Fraction,
    Schedule, Settings, Unseen,
};
