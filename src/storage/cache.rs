//! The layout of the per-user cache.

use std::env;
use std::path::{self, PathBuf};

/// The per-user folder for downloaded data, the runtime, vectors and checkpoints.
#[derive(Clone, Debug)]
pub struct Cache(PathBuf);

/// The platform gives this user no cache folder.
#[derive(Debug, thiserror::Error)]
#[error("cannot find a cache folder; set EVALATIN_CACHE to one")]
pub struct NoCacheError;

impl Cache {
    /// A cache in the given folder.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }

    /// `EVALATIN_CACHE` if it is set, or else `evalatin` in the platform's cache folder.
    pub fn from_env() -> Result<Self, NoCacheError> {
        env::var_os("EVALATIN_CACHE")
            .and_then(|root| path::absolute(root).ok())
            .or_else(|| Some(dirs::cache_dir()?.join("evalatin")))
            .map(Self)
            .ok_or(NoCacheError)
    }

    /// Holds one folder per verified source.
    pub fn data(&self) -> PathBuf {
        self.0.join("data")
    }

    /// Holds what has arrived of each source that is not yet whole.
    pub fn downloads(&self) -> PathBuf {
        self.0.join("downloads")
    }

    /// Holds one folder per step of a plan.
    pub fn steps(&self) -> PathBuf {
        self.0.join("steps")
    }

    /// Holds the orders and the logs of each plan that went to Slurm.
    pub fn slurm(&self) -> PathBuf {
        self.0.join("slurm")
    }

    /// Holds the digests of the files that `tag --out` has written, by which it knows them again.
    pub fn tag_receipts(&self) -> PathBuf {
        self.0.join("tagged")
    }

    /// Holds one folder per installed libtorch.
    pub fn runtimes(&self) -> PathBuf {
        self.0.join("runtime")
    }
}
