//! The limit on each size in a recipe. `docs/training.md` lists them.
//!
//! The limits are far above real use. They exist so that a typing error gets a message, and not a
//! crash or a run that never ends. A key means the same in every architecture, and so has one limit.

use serde_json::Value;

/// For the last part of a key, its greatest value.
const LIMITS: [(&str, u64); 19] = [
    ("actions", 4096),
    ("batch_size", 100_000),
    ("beam", 100),
    ("characters", 4096),
    ("draws", 99),
    ("embeddings", 4096),
    ("epochs", 1000),
    ("features", 4096),
    ("fold", 100),
    ("hidden", 4096),
    ("layers", 16),
    ("max_epochs", 10_000),
    ("members", 32),
    ("n_best", 1000),
    ("ngrams", 16),
    ("pieces", 100_000),
    ("vectors", 10_000_000),
    ("width", 4096),
    ("window", 100),
];

/// No list in a recipe has more items.
const MAX_ITEMS: usize = 10_000;

/// The first size that is over its limit in some settings, whose dotted key is `key`.
pub(super) fn fault(key: &str, settings: &Value) -> Option<String> {
    match settings {
        Value::Object(table) => table.iter().find_map(|(name, value)| {
            fault(format!("{key}.{name}").trim_start_matches('.'), value)
        }),
        Value::Array(items) if items.len() > MAX_ITEMS => {
            Some(format!("`{key}` has at most {MAX_ITEMS} items"))
        }
        Value::Array(items) => items.iter().find_map(|item| fault(key, item)),
        _ => {
            let limit = limit_of(key)?;
            (settings.as_u64()? > limit).then(|| format!("`{key}` is at most {limit}"))
        }
    }
}

fn limit_of(key: &str) -> Option<u64> {
    let name = key.rsplit('.').next()?;
    LIMITS.iter().find(|(limited, _)| *limited == name).map(|&(_, limit)| limit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::overrides::keys;
    use crate::recipe::{Recipe, Size};

    #[test]
    fn every_whole_number_that_costs_time_or_memory_has_a_limit() {
        let is_free = |key: &str| {
            ["format", "seed", "min_count", "patience", "start", "every"]
                .iter()
                .any(|end| key.ends_with(end))
        };
        for name in Recipe::built_in() {
            let settings = Recipe::find(name, Size::Full).unwrap().settings;
            let json = serde_json::json!(settings);
            for key in keys(&toml::Table::try_from(&settings).unwrap()) {
                let is_whole =
                    json.pointer(&format!("/{}", key.replace('.', "/"))).unwrap().is_u64();
                assert!(!is_whole || is_free(&key) || limit_of(&key).is_some(), "{name}: {key}");
            }
        }
    }
}
