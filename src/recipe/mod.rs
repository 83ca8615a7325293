//! Recipes: the TOML files that describe systems. `docs/training.md` lists their keys.
//!
//! ```
//! use evalatin::recipe::{Recipe, Size};
//!
//! let bacon = Recipe::find("bacon", Size::Full)?;
//! let changed = Recipe::with_overrides(&[bacon], &["network.hidden=50".parse()?])?;
//! assert_eq!(changed[0].name, "bacon+network.hidden=50");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod architecture;
mod ensemble;
mod limits;
mod load;
mod overrides;
mod settings;
mod sweep;

pub use architecture::Architecture;
pub use load::{Recipe, RecipeError, Size};
pub use overrides::Override;
pub use settings::Settings;
pub use sweep::{Point, SweepSettings};
