//! The kinds of check that a claim can be.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Deserialize;

use super::Kind;
use super::comparison::{Cells, LEVEL};
use super::measure::Measure;
use super::search::Search;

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

impl Check {
    /// The systems whose runs it needs, each once.
    pub(super) fn systems(&self) -> Vec<&str> {
        let named = match self {
            Self::Figure { of, .. } => of.systems(),
            Self::Accuracies { systems, .. } => systems,
            Self::Better(cells) | Self::Level(cells) => cells.pairs.as_flattened(),
            Self::Search(_) => &[],
        };
        let mut seen = BTreeSet::new();
        named.iter().map(String::as_str).filter(|&system| seen.insert(system)).collect()
    }

    pub(super) fn kind(&self) -> Kind {
        match self {
            Self::Accuracies { .. } => Kind::Accuracies,
            Self::Figure { of, .. } if of.is_of_corpus() => Kind::CorpusStatistic,
            _ => Kind::Conclusion,
        }
    }

    /// The published figure, and what counts as agreeing with it.
    pub(super) fn expected(&self) -> String {
        match self {
            Self::Figure { is, .. } => is.to_string(),
            Self::Accuracies { within, .. } => {
                let tolerances = within.iter().map(|(split, points)| format!("{split} ± {points}"));
                tolerances.collect::<Vec<_>>().join(", ")
            }
            Self::Better(_) => format!("each higher, p ≤ {LEVEL}"),
            Self::Level(_) => format!("no difference, p > {LEVEL}"),
            Self::Search(search) => format!("{} ± {}", search.published, search.within),
        }
    }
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

    /// Whether some figure from `low` to `high` would meet it.
    pub(super) fn is_met_between(self, low: f64, high: f64) -> bool {
        let nearest = match self {
            Self::Exactly(published) | Self::About(published, _) => published.max(low).min(high),
            Self::Above(_) => high,
            Self::AtMost(_) => low,
        };
        self.is_met_by(nearest)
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
