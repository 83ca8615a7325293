use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

/// An I/O error, with the path that it concerns.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file or folder.
    pub path: PathBuf,
    /// What went wrong with it.
    pub cause: io::Error,
}

/// Attaches a path to an I/O error.
pub trait At<T> {
    /// Names `path` as the place of the error.
    fn at(self, path: impl AsRef<Path>) -> Result<T, FileError>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, path: impl AsRef<Path>) -> Result<T, FileError> {
        self.map_err(|cause| FileError { path: path.as_ref().to_owned(), cause: cause.into() })
    }
}

/// Has `write` fill a file beside `path`, then moves it into place, so that a kill leaves either
/// the old file or the new one.
///
/// The caller holds the folder's [`Lock`](super::Lock). That allows a fixed temporary name, which
/// the next attempt overwrites: killed runs do not pile up partial checkpoints.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), FileError> {
    let partial = path.with_added_extension("partial");
    write(&partial).at(&partial)?;
    File::open(&partial).and_then(|file| file.sync_all()).at(&partial)?;
    fs::rename(&partial, path).at(path)
}

/// Writes a value as JSON, atomically.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    write_atomically(path, |partial| {
        let mut out = BufWriter::new(File::create(partial)?);
        serde_json::to_writer(&mut out, value)?;
        out.flush()
    })
}

/// Reads a value from a JSON file.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    serde_json::from_slice(&fs::read(path).at(path)?).at(path)
}

/// A hidden folder beside `destination`, to fill and then hand to [`publish_folder`].
pub fn staging_folder(destination: &Path) -> Result<TempDir, FileError> {
    let parent = destination.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(parent).at(parent)?;
    tempfile::Builder::new().prefix(".staging-").tempdir_in(parent).at(parent)
}

/// Moves a complete folder to `destination`. What stood there is deleted only after the move.
pub fn publish_folder(staged: TempDir, destination: &Path) -> Result<(), FileError> {
    let outgoing = staging_folder(destination)?;
    let replaced = outgoing.path().join("replaced");
    if destination.exists() {
        fs::rename(destination, &replaced).at(destination)?;
    }
    fs::rename(staged.path(), destination).at(destination).inspect_err(|_| {
        // The move's own error is the one to report, whether or not there is anything to put back.
        let _ = fs::rename(&replaced, destination);
    })
}
