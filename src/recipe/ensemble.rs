//! How the names of an ensemble's members lead to recipes and to stored runs.

use super::{Architecture, Recipe};

impl Recipe {
    /// The names of an ensemble's members. Another recipe has none.
    pub fn members(&self) -> &[String] {
        match &self.settings.architecture {
            Architecture::Ensemble(settings) => &settings.ensemble.members,
            _ => &[],
        }
    }

    /// Whether this is the recipe `name` or a variant of it, such as `name+seed=2`.
    pub fn is_variant_of(&self, name: &str) -> bool {
        self.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('+'))
    }

    /// The name of a member's stored run. An ensemble passes `--quick`, `--seed` and changes to `data`
    /// on to its members, so for `ensemble+seed=2` the member `sdc` is the run `sdc+seed=2`.
    pub fn stored_member(&self, member: &str) -> String {
        let passes_on = |change: &&str| {
            *change == "quick" || change.starts_with("seed=") || change.starts_with("data.")
        };
        let changes: Vec<_> = self.name.split('+').skip(1).filter(passes_on).collect();
        let key = |change: &str| change.split('=').next().map(str::to_owned);
        let mut parts = member.split('+');
        let recipe = parts.next();
        // The ensemble's value for a key replaces the member's own. Keys are sorted, as in every run's name.
        let kept = parts.filter(|own| changes.iter().all(|change| key(change) != key(own)));
        let mut all: Vec<_> = kept.chain(changes.iter().copied()).collect();
        if !changes.is_empty() {
            all.sort_by_key(|&change| (change != "quick", key(change)));
        }
        Vec::from_iter(recipe.into_iter().chain(all)).join("+")
    }
}
