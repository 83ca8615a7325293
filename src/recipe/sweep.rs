//! A recipe's `[sweep]` table, and the recipes of its trials.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::slice;

use serde::{Deserialize, Deserializer, Serialize};
use toml::{Table, Value};

use super::{Override, Recipe, RecipeError};

/// The keys that `folds` and `seeds` set.
const RESERVED: [&str; 3] = ["seed", "data.fold", "data.validation"];

/// The most folds. Ten are usual, and above this limit a fold of EvaLatin has under 150 sentences.
const MAX_FOLDS: usize = 100;

/// The most trials, which bounds the memory of a plan. Bacon's search on all folds has 1,440.
const MAX_TRIALS: usize = 20_000;

/// What `evalatin sweep` varies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SweepSettings {
    /// The values of each dotted key. Every combination of them is a setting.
    #[serde(deserialize_with = "dotted")]
    pub grid: BTreeMap<String, Vec<Value>>,
    /// The folds of the training set. Without them, the recipe's own validation sentences serve.
    pub folds: Option<NonZeroUsize>,
    /// All settings run on only this many folds, and the best alone on the rest.
    pub screen: Option<NonZeroUsize>,
    /// Each setting runs with each of these on each fold. Without any, the recipe's seed serves.
    pub seeds: Vec<u32>,
    /// Whether each trial's model stays in the cache after its result is stored. That changes no
    /// result, so it is no part of the digest in a sweep's name.
    #[serde(skip_serializing)]
    pub keep_models: bool,
}

/// One value for each key of a grid.
pub type Point = BTreeMap<String, Value>;

impl SweepSettings {
    /// How many folds there are.
    pub fn all_folds(&self) -> usize {
        self.folds.map_or(1, NonZeroUsize::get)
    }

    /// How many folds every setting runs on.
    pub fn screened_folds(&self) -> usize {
        self.screen.map_or(usize::MAX, NonZeroUsize::get).min(self.all_folds())
    }

    /// Whether the trials' models stay in the cache. Those of a sweep over seeds alone always do,
    /// since `reproduce` would train the same ones.
    pub fn keeps_models(&self) -> bool {
        self.keep_models || (self.grid.is_empty() && self.folds.is_none())
    }

    /// The settings. An empty grid has one, which changes nothing.
    pub fn points(&self) -> Vec<Point> {
        self.grid.iter().fold(vec![Point::new()], |points, (key, values)| {
            let extend = |point: &Point, value: &Value| {
                point.clone().into_iter().chain([(key.clone(), value.clone())]).collect()
            };
            points
                .iter()
                .flat_map(|point| values.iter().map(|value| extend(point, value)))
                .collect()
        })
    }

    /// An error message if the sweep is invalid or over a limit.
    fn fault(&self) -> Option<String> {
        fn repeats<T: PartialEq>(values: &[T]) -> bool {
            (1..values.len()).any(|index| values[..index].contains(&values[index]))
        }
        if self.all_folds() > MAX_FOLDS {
            return Some(format!("a sweep has at most {MAX_FOLDS} folds"));
        }
        let factors = self.grid.values().map(Vec::len).chain([self.all_folds(), self.seeds.len()]);
        if factors.fold(1, |trials: usize, factor| trials.saturating_mul(factor.max(1)))
            > MAX_TRIALS
        {
            return Some(format!(
                "a sweep has at most {MAX_TRIALS} trials: settings times folds times seeds"
            ));
        }
        if let Some(key) = RESERVED.into_iter().find(|&key| self.grid.contains_key(key)) {
            return Some(format!("`{key}` cannot be in a grid; use the sweep's seeds and folds"));
        }
        if let Some((key, _)) = self.grid.iter().find(|(_, all)| all.is_empty() || repeats(all)) {
            return Some(format!("the grid needs one or more values for `{key}`, each once"));
        }
        if self.folds == Some(NonZeroUsize::MIN) {
            return Some("one fold leaves nothing to train on; give two or more".into());
        }
        repeats(&self.seeds).then(|| "a seed is given twice".into())
    }
}

impl Recipe {
    /// The recipe of one trial: a setting on a fold, from 1, with a seed.
    pub fn trial(&self, point: &Point, fold: usize, seed: u64) -> Result<Self, RecipeError> {
        let mut values = point.clone();
        values.insert("seed".into(), Value::Integer(seed as i64));
        if let Some(folds) = self.sweep.folds {
            values.insert("data.validation".into(), Value::Float(1.0 / folds.get() as f64));
            values.insert("data.fold".into(), Value::Integer(fold as i64));
        }
        self.at(&values)
    }

    /// The settings of its sweep, if that is sound and within the limits.
    pub fn points(&self) -> Result<Vec<Point>, RecipeError> {
        match self.sweep.fault() {
            Some(cause) => Err(RecipeError::Invalid { recipe: self.name.clone(), cause }),
            None => Ok(self.sweep.points()),
        }
    }

    /// The recipe with the values of a setting.
    pub fn at(&self, point: &Point) -> Result<Self, RecipeError> {
        let overrides: Vec<_> =
            point.clone().into_iter().map(|(key, value)| Override { key, value }).collect();
        Ok(Self::with_overrides(slice::from_ref(self), &overrides)?.remove(0))
    }
}

/// TOML reads `network.hidden = [1, 2]` as a table in a table.
fn dotted<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Vec<Value>>, D::Error> {
    let mut grid = BTreeMap::new();
    let mut pending = Vec::from_iter(Table::deserialize(input)?);
    while let Some((key, value)) = pending.pop() {
        match value {
            Value::Array(values) => drop(grid.insert(key, values)),
            Value::Table(table) => {
                pending.extend(
                    table.into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)),
                );
            }
            _ => return Err(serde::de::Error::custom(format!("`{key}` needs a list of values"))),
        }
    }
    Ok(grid)
}
