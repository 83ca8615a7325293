use std::io;

use evalatin::storage::FileError;
use evalatin::system::SystemError;

/// A job that failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    System(#[from] SystemError),
    #[error("nobody reads the worker's reports any more ({0})")]
    Abandoned(io::Error),
    #[error("the loss is not finite in epoch {0}; lower `schedule.learning_rate`")]
    Diverged(usize),
    #[error("CUDA device {index} cannot be used: {cause}")]
    NoGpu { index: usize, cause: String },
    #[error("the job is not one for this worker; install evalatin and its worker from one commit")]
    UnknownJob,
}
