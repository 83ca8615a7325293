//! What a snapshot knows a system by.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Where a system's labels came from. Paths start from the snapshot's folder, so that it can be
/// committed and checked from anywhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A folder of CoNLL-U, or one file.
    Files(PathBuf),
    /// The folder of a stored run.
    StoredRun(PathBuf),
    /// The run of this name in the binary.
    BuiltInRun(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Files(path) => write!(f, "the files in {}", path.display()),
            Self::StoredRun(path) => write!(f, "the stored run in {}", path.display()),
            Self::BuiltInRun(name) => write!(f, "the built-in run {name}"),
        }
    }
}
