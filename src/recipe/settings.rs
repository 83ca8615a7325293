use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Architecture, limits};
use crate::architecture::network::Precision;
use crate::dataset::DataSettings;
use crate::storage::Format;
use crate::submission::Modality;

/// Every setting of a system.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The version of the recipe's format.
    pub format: Format<1>,
    /// The system whose published figures stand beside this one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduces: Option<String>,
    /// Seeds the initial weights, the order of batches and dropout.
    #[serde(default = "first_seed")]
    pub seed: u64,
    /// How the training set is used.
    #[serde(default)]
    pub data: DataSettings,
    /// The kind of system, and the settings that only it has.
    #[serde(flatten)]
    pub architecture: Architecture,
}

fn first_seed() -> u64 {
    1
}

/// A key that was added after the first recipes had been run. While it has its default, it is left
/// out of cache keys and stored runs, so that adding it did not invalidate anyone's trained models.
#[derive(Clone, Copy)]
pub(super) struct AddedKey {
    pub(super) table: &'static str,
    pub(super) key: &'static str,
    /// Whether a sweep's `NAME-best.toml` has the key even at its default. The files of release 0.1.0
    /// have it, and they are recognised as unedited only if today's file is the same byte for byte.
    /// A new key sets this to false.
    pub(super) is_always_in_recipe_file: bool,
}

const ADDED_KEYS: [AddedKey; 5] = [
    AddedKey { table: "schedule", key: "precision", is_always_in_recipe_file: true },
    AddedKey { table: "data", key: "fold", is_always_in_recipe_file: true },
    AddedKey { table: "data", key: "corpora", is_always_in_recipe_file: true },
    AddedKey { table: "data", key: "withheld", is_always_in_recipe_file: true },
    AddedKey { table: "data", key: "kept_from", is_always_in_recipe_file: false },
];

impl Settings {
    /// The settings as cache keys and stored runs hold them. Keys that were added to the format later
    /// are left out at their defaults, so that earlier caches and runs still match.
    pub fn to_json(&self) -> Value {
        let mut settings = json!(self);
        for AddedKey { table, key, .. } in self.added_keys_at_default() {
            if let Some(table) = settings[table].as_object_mut() {
                table.shift_remove(key);
            }
        }
        settings
    }

    /// Those of the [`ADDED_KEYS`] that these settings have, and that have their default value.
    pub(super) fn added_keys_at_default(&self) -> impl Iterator<Item = AddedKey> {
        let settings = json!(self);
        let defaults = json!({
            "data": DataSettings::default(),
            "schedule": { "precision": Precision::Auto },
        });
        ADDED_KEYS.into_iter().filter(move |&AddedKey { table, key, .. }| {
            settings[table].get(key) == Some(&defaults[table][key])
        })
    }

    /// An error message if a setting is over its limit, or if the settings contradict each other.
    pub(super) fn fault(&self) -> Option<String> {
        // The margin is for the rounding of a share such as a third.
        if self.data.fold.get() as f64 * self.data.validation.get() > 1.0 + 1e-6 {
            return Some("`data.fold` times `data.validation` is over 1".into());
        }
        let settings = json!(self);
        let drops_all = |(key, value): (&String, &Value)| {
            (key.ends_with("dropout") && value.as_f64() == Some(1.0))
                .then(|| format!("`network.{key}` must be below 1, or nothing is learnt"))
        };
        limits::fault("", &settings)
            .or_else(|| settings["network"].as_object()?.iter().find_map(drops_all))
            .or_else(|| self.architecture.design().fault())
    }

    /// The modality that follows from the system's training data. An outside command declares its own.
    /// An ensemble or an exported model may turn out to be open when it runs.
    pub fn modality(&self) -> Modality {
        self.architecture.design().modality(&self.data)
    }
}
