use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{self, Path, PathBuf};

use super::{At, FileError};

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

    /// Holds one folder per step of a plan.
    pub fn steps(&self) -> PathBuf {
        self.0.join("steps")
    }

    /// Holds the orders and the logs of each plan that went to Slurm.
    pub fn slurm(&self) -> PathBuf {
        self.0.join("slurm")
    }

    /// Holds one folder per installed libtorch.
    pub fn runtimes(&self) -> PathBuf {
        self.0.join("runtime")
    }
}

/// The exclusive right to write one folder. The system releases it when its holders end, however
/// they end, so there are no stale locks.
#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    /// Locks `folder`, which need not exist. If another run holds it, calls `on_wait` and waits.
    pub fn acquire(folder: &Path, on_wait: impl FnOnce()) -> Result<Self, FileError> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let path = folder.with_file_name(format!(".{name}.lock"));
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent).at(parent)?;
        }
        let file = File::options().create(true).truncate(false).read(true).write(true).open(&path);
        let file = file.at(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock().at(&path)?;
            }
            Err(TryLockError::Error(cause)) => return Err(FileError { path, cause }),
        }
        Ok(Self(file))
    }

    /// A handle for a child process, which keeps the folder locked if the child outlives us.
    pub fn share(&self) -> std::io::Result<File> {
        self.0.try_clone()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use super::*;

    #[test]
    fn a_second_run_waits_for_the_first() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("step");
        let first = Lock::acquire(&folder, || panic!("nobody holds the lock yet")).unwrap();
        let (events, seen) = mpsc::channel();
        thread::spawn(move || {
            let _second = Lock::acquire(&folder, || events.send("waiting").unwrap()).unwrap();
            events.send("acquired").unwrap();
        });
        assert_eq!(seen.recv(), Ok("waiting"));
        assert!(seen.try_recv().is_err());
        drop(first);
        assert_eq!(seen.recv(), Ok("acquired"));
    }
}
