//! The file of claims. It says what to compute and what was published, and never a verdict.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use super::measure::Measure;
use crate::corpus::Task;
use crate::dataset::{Manifest, ManifestError};
use crate::storage::Format;

/// The claims about a task.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claims {
    /// The version of the file's format.
    pub format: Format<1>,
    /// The claims.
    pub claims: Vec<Claim>,
}

/// Something that a paper says, as a check.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The paper.
    pub paper: String,
    /// What is claimed, in our words.
    pub says: String,
    pub(super) check: Check,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Check {
    /// One number against the published one.
    Figure { of: Measure, is: Expectation },
    /// All of the systems' published accuracies, each within its split's tolerance.
    Accuracies { systems: Vec<String>, within: BTreeMap<String, f64> },
    /// In each pair, the first system is above the second.
    Better(Cells),
    /// In no pair do the systems differ.
    Level(Cells),
    /// A figure that only a cross-validated search over settings gives.
    Search(Search),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    pub(super) published: f64,
    /// The name of the stored sweep that gives the figure.
    pub(super) sweep: Option<String>,
    /// The key whose correlation with accuracy is meant. Without one, the best setting's accuracy is.
    pub(super) correlation: Option<String>,
    #[serde(default)]
    pub(super) within: f64,
}

/// Each pair of systems, in each task, on each split.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cells {
    pub(super) pairs: Vec<[String; 2]>,
    pub(super) tasks: Vec<Task>,
    pub(super) on: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Expectation {
    Exactly(f64),
    /// The figure, and the tolerance.
    About(f64, f64),
    Above(f64),
    AtMost(f64),
}

impl Expectation {
    pub(super) fn is_met_by(self, figure: f64) -> bool {
        match self {
            Self::Exactly(published) => figure == published,
            Self::About(published, tolerance) => (figure - published).abs() <= tolerance,
            Self::Above(bound) => figure > bound,
            Self::AtMost(bound) => figure <= bound,
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(published) => write!(f, "{published}"),
            Self::About(published, tolerance) => write!(f, "{published} ± {tolerance}"),
            Self::Above(bound) => write!(f, "above {bound}"),
            Self::AtMost(bound) => write!(f, "at most {bound}"),
        }
    }
}

impl Claims {
    /// The claims that a manifest names; none if it names no file.
    pub fn of(manifest: &Manifest) -> Result<Self, ManifestError> {
        let Some(file) = &manifest.claims else { return Ok(Self::default()) };
        let invalid = |cause: toml::de::Error| ManifestError::Invalid {
            path: manifest.home().path(file),
            cause: cause.to_string(),
        };
        toml::from_str(&manifest.home().read_text(file)?).map_err(invalid)
    }
}
