use std::path::PathBuf;

use super::SlurmError;
use crate::architecture::PlanError;
use crate::dataset::{DataError, ManifestError};
use crate::onnx::OnnxError;
use crate::plan::{Node, StepError};
use crate::recipe::RecipeError;
use crate::runtime::WorkerError;
use crate::storage::FileError;
use crate::submission::{ScoringError, StoreError};
use crate::system::SystemError;

/// A run that did not finish. Finished steps stay in the cache, and the next run goes on from them.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum RunError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error("{recipe}: {cause}")]
    Plan { recipe: String, cause: Box<PlanError> },
    #[error(transparent)]
    Worker(#[from] WorkerError),
    #[error(transparent)]
    Slurm(#[from] SlurmError),
    #[error("{step}: {cause}")]
    Step { step: String, cause: StepError },
    #[error("{recipe} {cause}")]
    Members { recipe: String, cause: MemberError },
    #[error(transparent)]
    Scoring(#[from] ScoringError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Onnx(#[from] OnnxError),
    #[error("two different recipes are called {0}; rename one")]
    SameName(String),
    #[error(
        "{0} cannot be exported; only `joint` models can, and `bacon` with fastText vectors for unseen words"
    )]
    NotExportable(String),
    #[error("it needs {0}, which did not finish")]
    NeedFailed(String),
    #[error("{}: the data, the cache or evalatin has changed since this job was submitted; submit it again", .0.display())]
    StaleOrder(PathBuf),
}

impl RunError {
    /// The failure of one step of a plan.
    pub(super) fn of_step(node: &Node, cause: StepError) -> Self {
        Self::Step { step: node.step.label(), cause }
    }
}

/// Why an ensemble cannot be made. Each message follows the ensemble's name.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum MemberError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot be made: {0}")]
    System(#[from] SystemError),
    #[error("needs a run of {0}, and none is stored; name its recipe in this command too")]
    Missing(String),
    #[error("needs {0}, which cannot run on this task")]
    CannotRun(String),
    #[error("has the ensemble {0} as a member; store that in a command of its own first")]
    Nested(String),
    #[error("would have one run as both {0} and {1}; give its members different seeds or settings")]
    Twins(String, String),
    #[error(
        "has the members {0} and {1}, which were trained on different versions of the training set; reproduce both"
    )]
    MixedTraining(String, String),
}
