//! What a campaign's organisers ask of the teams.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::{FileNamePattern, Manifest};
use crate::metric::Metric;

/// How the teams of 2020 and 2022 named their files.
const LABELS_FILE_NAME: &str = "{task}_{split}_{text}_{team}_{run}_{modality}.conllu";

/// How those of 2024 and 2026 did, where the task is `parsing`.
const PARSE_FILE_NAME: &str = "{task}_{text}_{team}_{run}.conllu";

/// A manifest's `[campaign]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CampaignRules {
    /// How teams name their files, if not as in EvaLatin.
    pub file_name: Option<FileNamePattern>,
    /// The most runs that a team may send, in both modalities together.
    pub max_runs: Option<NonZeroUsize>,
    /// The metrics that are ranked, if those are not all of the manifest's.
    pub metrics: Option<Vec<Metric>>,
}

impl Manifest {
    /// How teams name a parser's files, or else those with labels.
    pub fn file_name_pattern(&self, is_parse: bool) -> FileNamePattern {
        let stated = self.campaign.as_ref().and_then(|rules| rules.file_name.clone());
        let default = if is_parse { PARSE_FILE_NAME } else { LABELS_FILE_NAME };
        stated.unwrap_or_else(|| default.to_owned().try_into().expect("the defaults are valid"))
    }

    /// Whether a campaign has a ranking by this metric. A user's choice of metrics comes first.
    pub fn ranks_by(&self, metric: Metric) -> bool {
        let stated = self.campaign.as_ref().and_then(|rules| rules.metrics.as_ref());
        self.chosen_metrics.is_some() || stated.is_none_or(|metrics| metrics.contains(&metric))
    }

    pub(super) fn check_campaign(&self) -> Result<(), String> {
        let Some(CampaignRules { metrics: Some(ranked), .. }) = &self.campaign else {
            return Ok(());
        };
        if ranked.is_empty() {
            return Err("`campaign.metrics` is empty; leave it out to rank by every metric".into());
        }
        match ranked.iter().find(|metric| !self.metrics().contains(metric)) {
            Some(metric) => Err(format!(
                "`campaign.metrics` has {metric}, which is not scored; add it to `tasks` or `parsing`"
            )),
            None => Ok(()),
        }
    }
}
