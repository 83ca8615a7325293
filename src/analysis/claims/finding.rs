//! What comes of checking claims.

use std::fmt;

use super::{Reading, Tolerances};
use crate::analysis::UnknownScope;
use crate::submission::{ScoringError, StoreError};

/// What the numbers say of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// They bear it out.
    Holds,
    /// The data, or the very outputs that it is about, contradict it.
    DoesNotHold,
    /// Our rebuilt systems do not show it. The authors' own may have.
    NotReproduced,
    /// Another seed or other sentences could have given either answer.
    WithinNoise,
    /// The runs that it names do not exist.
    NoRuns,
    /// Runs made as the paper describes are missing, or too few.
    NoVerdict,
}

impl Verdict {
    pub(super) fn holds_if(condition: bool) -> Self {
        if condition { Self::Holds } else { Self::DoesNotHold }
    }

    /// Whether there was evidence to judge by.
    pub fn is_reached(self) -> bool {
        !matches!(self, Self::NoRuns | Self::NoVerdict)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Holds => "holds",
            Self::DoesNotHold => "does not hold",
            Self::NotReproduced => "not reproduced",
            Self::WithinNoise => "within noise",
            Self::NoRuns => "no runs",
            Self::NoVerdict => "no verdict",
        })
    }
}

/// What a claim is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A paper's table of accuracies.
    Accuracies,
    /// What it concludes about its systems.
    Conclusion,
    /// The data alone.
    CorpusStatistic,
}

/// A verdict with its evidence.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The paper.
    pub paper: String,
    /// What is claimed.
    pub says: String,
    /// What that is about.
    pub kind: Kind,
    /// The published figure, and what counts as agreeing with it.
    pub expected: String,
    /// What was computed and what that rests on, or what is lacking.
    pub found: String,
    /// The verdict.
    pub verdict: Verdict,
    /// The open designs that the evidence rests on.
    pub readings: Vec<Reading>,
}

/// The findings on all claims of a task.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// One for each claim, in the file's order.
    pub findings: Vec<Finding>,
    /// The [`cautions`](crate::analysis::cautions) of the runs that were used.
    pub cautions: Vec<String>,
    /// The tolerances that accuracies were judged by.
    pub tolerances: Tolerances,
    /// Whether the task's data was read, and not only the runs' records.
    pub has_data: bool,
}

/// Why a claim cannot be checked.
pub(super) enum Lacking {
    /// This is missing. It is the finding.
    Evidence(String),
    /// A stored run cannot be read, which must not pass for a finding.
    Unreadable(Box<ScoringError>),
}

impl Lacking {
    pub(super) fn because(what: impl ToString) -> Self {
        Self::Evidence(what.to_string())
    }
}

impl From<UnknownScope> for Lacking {
    fn from(error: UnknownScope) -> Self {
        Self::because(error)
    }
}

impl From<ScoringError> for Lacking {
    fn from(error: ScoringError) -> Self {
        Self::Unreadable(error.into())
    }
}

impl From<StoreError> for Lacking {
    fn from(error: StoreError) -> Self {
        ScoringError::from(error).into()
    }
}
