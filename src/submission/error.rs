use std::path::PathBuf;

use crate::storage::FileError;

/// A submission that cannot be found, read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum StoreError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("no stored system or folder is called {name:?}; the stored systems are: {}", known.join(", "))]
    Unknown { name: String, known: Vec<String> },
    #[error("{0:?} cannot name a submission; use letters, digits and `-_.+=`")]
    BadName(String),
    #[error("{}: the file is damaged ({cause}); restore it, or run or import the system again", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{}: it holds more than {} MB, the limit for this file of a stored run; restore it, or store fewer hypotheses or draws", path.display(), limit / 1_000_000)]
    TooLarge { path: PathBuf, limit: u64 },
    #[error(
        "{system} holds no predictions for this text: it was run on other forms; run or import it again"
    )]
    OtherText { system: String },
    #[error("{} holds something other than a run of this recipe on this task; move it away, or store the run elsewhere with --submissions", .0.display())]
    Occupied(PathBuf),
    #[error("{} is ambiguous: it holds a stored run and also CoNLL-U, such as {}; move one of them away", folder.display(), file.display())]
    Ambiguous { folder: PathBuf, file: PathBuf },
}
