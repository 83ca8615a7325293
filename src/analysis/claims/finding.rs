//! What comes of checking claims.

use std::fmt;

use super::{Reading, Tolerances};
use crate::analysis::UnknownScope;
use crate::submission::{ScoringError, StoreError, SweepRecord};

/// What the numbers say of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// They bear it out.
    Holds,
    /// Some of a table's accuracies are matched, and some are not.
    HoldsInPart,
    /// Other seeds or other sentences could have given either answer.
    Undecided,
    /// The data, or the very outputs that it is about, contradict it.
    DoesNotHold,
    /// Our rebuilt systems do not show it. The authors' own may have.
    NotReproduced,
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
            Self::HoldsInPart => "holds in part",
            Self::Undecided => "undecided",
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
    /// The part of the paper that it belongs to.
    pub part: String,
    /// Whether it is another reading of a claim, which is shown but not counted.
    pub is_sensitivity_check: bool,
    /// If this reading was chosen after results had been seen, a clause that says so.
    pub post_hoc: Option<String>,
    /// What that is about.
    pub kind: Kind,
    /// The published figure, and what counts as agreeing with it.
    pub expected: String,
    /// What was computed and what that rests on, or what is lacking.
    pub found: String,
    /// The main point of that, for the short answer.
    pub gist: String,
    /// The verdict.
    pub verdict: Verdict,
    /// The open designs that the evidence rests on.
    pub readings: Vec<Reading>,
}

impl Finding {
    /// Whether it is a statement about the data that the data contradicts.
    pub fn is_erratum(&self) -> bool {
        self.kind == Kind::CorpusStatistic && self.verdict == Verdict::DoesNotHold
    }
}

/// What one check comes to.
pub(super) struct Outcome {
    pub(super) verdict: Verdict,
    /// As in a [`Finding`].
    pub(super) found: String,
    pub(super) gist: String,
}

impl Outcome {
    /// One whose evidence is short enough to be its own gist.
    pub(super) fn new(verdict: Verdict, found: String) -> Self {
        Self { verdict, gist: found.clone(), found }
    }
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
    /// The sweeps that the claims about searches rest on.
    pub searches: Vec<SweepRecord>,
    /// Whether the task's data was read, and not only the runs' records.
    pub has_data: bool,
}

/// Why a claim cannot be checked.
pub(super) enum Lacking {
    /// Something is missing. The outcome says what.
    Evidence(Outcome),
    /// A stored run cannot be read, which must not pass for a finding.
    Unreadable(Box<ScoringError>),
}

impl Lacking {
    pub(super) fn because(what: impl ToString) -> Self {
        Self::Evidence(Outcome::new(Verdict::NoRuns, what.to_string()))
    }

    /// Adds what the short answer has no room for.
    pub(super) fn with_detail(mut self, detail: String) -> Self {
        if let Self::Evidence(outcome) = &mut self {
            outcome.found += &format!("; {detail}");
        }
        self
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
