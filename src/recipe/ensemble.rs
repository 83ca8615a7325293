use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::{Architecture, Recipe};

/// The settings of an [`Ensemble`](crate::system::Ensemble).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EnsembleSettings {
    /// The names of its systems.
    pub members: Vec<String>,
    /// The most hypotheses that are stored for a word.
    #[serde(default = "ten")]
    pub n_best: NonZeroUsize,
}

fn ten() -> NonZeroUsize {
    const { NonZeroUsize::new(10).unwrap() }
}

impl Recipe {
    /// The names of an ensemble's members. Another recipe has none.
    pub fn members(&self) -> &[String] {
        match &self.settings.architecture {
            Architecture::Ensemble { ensemble } => &ensemble.members,
            _ => &[],
        }
    }

    /// Whether this is the recipe with that name, changed or not.
    pub fn is_variant_of(&self, name: &str) -> bool {
        self.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('+'))
    }

    /// The stored run that stands for a member. An ensemble has no size, seed or data of its own, so
    /// a change to those means the member's run with that change.
    pub fn stored_member(&self, member: &str) -> String {
        let passes_on = |change: &&str| {
            *change == "quick" || change.starts_with("seed=") || change.starts_with("data.")
        };
        let changes = self.name.split('+').skip(1).filter(passes_on);
        [member].into_iter().chain(changes).collect::<Vec<_>>().join("+")
    }
}
