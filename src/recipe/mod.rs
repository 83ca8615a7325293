//! Recipes: the TOML files that describe systems. `docs/training.md` lists their keys.

mod bacon;
mod ensemble;
mod joint;
mod load;
mod nmt;
mod onnx;
mod overrides;
mod schedule;
mod settings;
mod sweep;
mod transducer;

pub use crate::dataset::{DataSettings, Fraction};
pub use bacon::{Bacon, BaconNetwork, BaconPrediction, CorpusSettings, Unseen};
pub use ensemble::EnsembleSettings;
pub use joint::{
    Ablation, Joint, JointCorpus, JointLexicon, JointNetwork, JointPrediction, JointTraining,
};
pub use load::{Recipe, RecipeError, Size};
pub use nmt::{Nmt, NmtNetwork, NmtTags};
pub use onnx::OnnxSettings;
pub use overrides::Override;
pub use schedule::{Halving, OptimiserKind, Precision, Schedule, Selection};
pub use settings::{Architecture, Settings};
pub use sweep::{Point, SweepSettings};
pub use transducer::{BeamSearch, Context, Decoders, FeatureSite, Transducer, TransducerNetwork};
