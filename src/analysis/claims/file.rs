//! The file of claims. It says what to compute and what was published, and never a verdict.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Paper;
use super::check::Check;
use crate::dataset::{Manifest, ManifestError};
use crate::storage::Format;

/// The file for EvaLatin's two papers has about 12 kB.
const MAX_BYTES: u64 = 1_000_000;

/// By system and then by split or text, how many points from a published accuracy still match it.
pub type Tolerances = BTreeMap<String, BTreeMap<String, f64>>;

/// The claims about a task.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claims {
    /// The version of the file's format.
    pub format: Format<1>,
    /// The papers whose systems are rebuilt from recipes. In a claim of any other paper, a system
    /// is simply the stored run of its name.
    #[serde(default)]
    pub papers: Vec<Paper>,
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
    /// The line of the short answer that it counts in. By default a claim about accuracies has a line
    /// of its own, and the others share one.
    pub part: Option<String>,
    /// Whether it is another reading of a claim, which is shown but not counted.
    #[serde(default)]
    pub sensitivity_check: bool,
    /// If this reading was chosen after results had been seen, a clause that says so.
    pub post_hoc: Option<String>,
    pub(super) check: Check,
}

impl Claims {
    /// The tolerances of all claims about accuracies.
    pub fn tolerances(&self) -> Tolerances {
        let mut tolerances = Tolerances::new();
        for claim in &self.claims {
            if let Check::Accuracies { systems, within } = &claim.check {
                for system in systems {
                    tolerances.entry(system.clone()).or_default().extend(within.clone());
                }
            }
        }
        tolerances
    }

    /// The claims that a manifest names; none if it names no file.
    pub fn of(manifest: &Manifest) -> Result<Self, ManifestError> {
        let Some(file) = &manifest.claims else { return Ok(Self::default()) };
        let path = manifest.home().path(file);
        let invalid = |cause: String| ManifestError::Invalid { path: path.clone(), cause };
        if path.metadata().is_ok_and(|entry| entry.len() > MAX_BYTES) {
            let limit = MAX_BYTES / 1_000_000;
            return Err(invalid(format!("a file of claims has at most {limit} MB; shorten it")));
        }
        let text = manifest.home().read_text(file)?;
        let mut claims: Self = toml::from_str(&text).map_err(|cause| invalid(cause.to_string()))?;
        for claim in &claims.claims {
            if let Some(fault) = claim.check.fault() {
                return Err(invalid(format!("in the claim {:?}: {fault}", claim.says)));
            }
        }
        for paper in &mut claims.papers {
            let own: Vec<_> =
                claims.claims.iter().filter(|claim| claim.paper == paper.name).collect();
            // A slip in the name would have the paper's claims judged on any runs at all.
            if own.is_empty() {
                return Err(invalid(format!("no claim is of the paper {:?}", paper.name)));
            }
            let systems = own.iter().flat_map(|claim| claim.check.systems());
            paper.resolve(systems, manifest.home()).map_err(invalid)?;
        }
        Ok(claims)
    }
}
