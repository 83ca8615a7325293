//! The kinds of check that a claim can be.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::Kind;
use super::comparison::Cells;
use super::measure::Measure;
use super::region::Region;
use super::search::Search;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Check {
    /// One number against the published one.
    Figure { of: Measure, is: Region },
    /// All of the systems' published accuracies, each within its split's tolerance.
    Accuracies { systems: Vec<String>, within: BTreeMap<String, f64> },
    /// In each pair, the first system is above the second.
    Better(Cells),
    /// In each pair, the systems differ by no more than a margin.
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

    /// What is wrong with it, if anything.
    pub(super) fn fault(&self) -> Option<&'static str> {
        match self {
            Self::Better(cells) if cells.within.is_some() => Some("only `level` takes `within`"),
            Self::Search(search) if search.is_ambiguous() => {
                Some("give only one of `correlation`, `confusion` and `lowest_top_3`")
            }
            _ => None,
        }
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
            Self::Better(cells) => cells.expected_order(),
            Self::Level(cells) => format!("a difference of {}", cells.level()),
            Self::Search(search) => search.region().to_string(),
        }
    }
}
