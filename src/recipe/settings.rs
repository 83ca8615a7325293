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

impl Settings {
    /// The form in which steps and records are compared. A key that is newer than format 1's first
    /// files is left out at its default, so that adding one costs nobody their trained models.
    pub fn to_json(&self) -> Value {
        let mut settings = json!(self);
        if let Some(Value::Object(schedule)) = settings.get_mut("schedule")
            && schedule["precision"] == json!(Precision::Auto)
        {
            schedule.shift_remove("precision");
        }
        if let Some(data) = settings["data"].as_object_mut() {
            let defaults = json!(DataSettings::default());
            data.retain(|key, value| {
                !matches!(&**key, "fold" | "corpora" | "withheld" | "kept_from")
                    || defaults[key] != *value
            });
        }
        settings
    }

    /// What is wrong with settings that are each valid, if anything.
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

    /// Follows from what the system is trained on. Only of an outside command must it be declared.
    /// That of an ensemble or of an exported model shows only when it runs.
    pub fn modality(&self) -> Modality {
        self.architecture.design().modality(&self.data)
    }
}
