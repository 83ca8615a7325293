//! The recipes that reimplement a paper's systems, and our interpretations of what it leaves open.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use crate::recipe::{Recipe, Size};
use crate::storage::Folder;

/// An entry of `[[papers]]`. A recipe is a built-in one's name, or a `.toml` file beside the manifest.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paper {
    /// The name that its claims give.
    pub name: String,
    /// For each system, the recipe that makes it as the paper describes.
    #[serde(default)]
    pub recipes: BTreeMap<String, String>,
    /// The recipe of the paper's search over settings.
    pub search: Option<String>,
    /// The systems whose variance between seeds is pooled. It also serves a system with one seed.
    #[serde(default, deserialize_with = "one_or_many")]
    pub seed_spread: Vec<String>,
    /// The designs that the paper leaves open.
    #[serde(default)]
    pub readings: Vec<Reading>,
    /// The recipes, by the way that they are named above.
    #[serde(skip)]
    resolved: BTreeMap<String, Recipe>,
}

/// A design that a paper leaves open, so that ours may differ from its authors'.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reading {
    /// What is open, worded to follow "our interpretation of".
    pub of: String,
    /// Why it is open, and what we chose.
    pub because: String,
    /// The systems that rest on it.
    pub systems: Vec<String>,
}

impl Paper {
    /// Loads the recipes. Fails unless each system that the paper or its claims name has one.
    pub(super) fn resolve<'a>(
        &mut self,
        claimed: impl Iterator<Item = &'a str>,
        home: &Folder,
    ) -> Result<(), String> {
        for reference in self.recipes.values().chain(&self.search) {
            let located = match reference.ends_with(".toml") {
                true => home.path(reference).to_string_lossy().into_owned(),
                false => reference.clone(),
            };
            let recipe = Recipe::find(&located, Size::Full).map_err(|cause| cause.to_string())?;
            self.resolved.insert(reference.clone(), recipe);
        }
        let read = self.readings.iter().flat_map(|reading| &reading.systems);
        let members = self.resolved.values().flat_map(Recipe::members);
        let named = read.chain(members).chain(&self.seed_spread).cloned();
        match named.chain(claimed.map(String::from)).find(|name| !self.recipes.contains_key(name)) {
            Some(system) => Err(format!("add {system} to the `recipes` of {:?}", self.name)),
            None => Ok(()),
        }
    }

    pub(super) fn recipe(&self, system: &str) -> Option<&Recipe> {
        self.resolved.get(self.recipes.get(system)?)
    }

    pub(super) fn is_ensemble(&self, system: &str) -> bool {
        self.recipe(system).is_some_and(|recipe| !recipe.members().is_empty())
    }

    pub(super) fn search_recipe(&self) -> Option<&Recipe> {
        self.resolved.get(self.search.as_ref()?)
    }
}

fn one_or_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a system's name, or a list of them")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Names::deserialize(input)? {
        Names::One(name) => vec![name],
        Names::Many(names) => names,
    })
}
