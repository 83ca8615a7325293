use std::path::PathBuf;

use super::SlurmError;
use crate::corpus::ConlluError;
use crate::dataset::{DataError, ManifestError, TrainingSetError};
use crate::onnx::OnnxError;
use crate::recipe::RecipeError;
use crate::runtime::{RuntimeError, WorkerError};
use crate::storage::FileError;
use crate::submission::{ScoringError, StoreError};
use crate::system::SystemError;
use crate::vectors::SkipGramError;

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
    Vectors(#[from] SkipGramError),
    #[error(transparent)]
    Worker(#[from] WorkerError),
    #[error(transparent)]
    System(#[from] SystemError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Scoring(#[from] ScoringError),
    #[error("{}: {cause}; correct the file, or the corpus's `format` in the manifest", path.display())]
    Markup { path: PathBuf, cause: quick_xml::Error },
    #[error("{recipe} needs raw text, and the manifest lists none; add a `raw` corpus to it")]
    NoRawText { recipe: String },
    #[error(transparent)]
    TrainingSet(#[from] TrainingSetError),
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error("{recipe} is {kind}, which has nothing to train; run it with `evalatin reproduce`")]
    NotTrainable { recipe: String, kind: &'static str },
    #[error(
        "{recipe} needs a run of {member}, and none is stored; name its recipe in this command too"
    )]
    NoMember { recipe: String, member: String },
    #[error(
        "{recipe} has the ensemble {member} as a member; store that in a command of its own first"
    )]
    NestedEnsemble { recipe: String, member: String },
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error(transparent)]
    Slurm(#[from] SlurmError),
    #[error("{step}: {cause}")]
    Step { step: String, cause: Box<RunError> },
    #[error("it needs {0}, which did not finish")]
    NeedFailed(String),
    #[error("{}: the data, the cache or evalatin has changed since this job was submitted; submit it again", .0.display())]
    StaleOrder(PathBuf),
    #[error(transparent)]
    Runtime(#[from] RuntimeError),
    #[error(transparent)]
    Onnx(#[from] OnnxError),
    #[error(
        "{0} cannot be exported; only `joint` models can, and `bacon` with fastText vectors for unseen words"
    )]
    NotExportable(String),
    #[error("two different recipes are called {0}; rename one")]
    SameName(String),
}
