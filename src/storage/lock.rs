//! Keeps two runs from writing one thing at once.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{At, FileError};

/// The exclusive right to write one file or folder. The system releases it when its holders end,
/// however they end, so there are no stale locks.
///
/// Its hidden file is removed when it is dropped, or after a kill by the next holder. On Windows
/// the file stays.
#[derive(Debug)]
pub struct Lock {
    file: Handle,
    path: PathBuf,
}

impl Lock {
    /// Locks `target`, which need not exist. If another run holds it, calls `on_wait` and waits.
    pub fn acquire(target: &Path, on_wait: impl FnOnce()) -> Result<Self, FileError> {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let path = target.with_file_name(format!(".{name}.lock"));
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent).at(parent)?;
        }
        let mut on_wait = Some(on_wait);
        loop {
            let file = open(&path).at(&path)?;
            match file.as_file().try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    on_wait.take().into_iter().for_each(|announce| announce());
                    file.as_file().lock().at(&path)?;
                }
                Err(TryLockError::Error(cause)) => return Err(FileError { path, cause }),
            }
            // The last holder may have removed this file, and then its lock keeps nobody out.
            if open(&path).at(&path)? == file {
                return Ok(Self { file, path });
            }
        }
    }

    /// A handle for a child process, which keeps the target locked if we are killed.
    pub fn share(&self) -> io::Result<File> {
        self.file.as_file().try_clone()
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Windows may keep a removed file's name while a waiting run has it open, and then
        // refuses to open that name again.
        if cfg!(windows) {
            return;
        }
        // This comes before the file is closed, so only a holder ever removes it. One that stays does no harm.
        let _ = fs::remove_file(&self.path);
    }
}

/// Windows cannot lock a file that is open only for appending.
fn open(path: &Path) -> io::Result<Handle> {
    let file = File::options().create(true).truncate(false).read(true).write(true).open(path)?;
    Handle::from_file(file)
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

    #[test]
    fn many_writers_lose_no_update_and_leave_no_file() {
        let root = tempfile::tempdir().unwrap();
        let counter = root.path().join("counter");
        fs::write(&counter, "0").unwrap();
        let count = || fs::read_to_string(&counter).unwrap().parse::<u32>().unwrap();
        let add_fifty = || {
            for _ in 0..50 {
                let _lock = Lock::acquire(&counter, || ()).unwrap();
                let next = count() + 1;
                thread::yield_now();
                fs::write(&counter, next.to_string()).unwrap();
            }
        };
        thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(add_fifty))));
        assert_eq!(count(), 300);
        let lock_files = usize::from(cfg!(windows));
        assert_eq!(fs::read_dir(&root).unwrap().count(), 1 + lock_files);
    }
}
