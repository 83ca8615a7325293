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
        let changes: Vec<_> = self.name.split('+').skip(1).filter(passes_on).collect();
        let key = |change: &str| change.split('=').next().map(str::to_owned);
        let mut parts = member.split('+');
        let recipe = parts.next();
        // The member's own value for a key gives way, and a name has its keys in order.
        let kept = parts.filter(|own| changes.iter().all(|change| key(change) != key(own)));
        let mut all: Vec<_> = kept.chain(changes.iter().copied()).collect();
        if !changes.is_empty() {
            all.sort_by_key(|&change| (change != "quick", key(change)));
        }
        Vec::from_iter(recipe.into_iter().chain(all)).join("+")
    }
}
