//! Errors that name their file, and whole writes of files and folders that only we write.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use super::read_bounded;

/// The largest JSON is a worker's job, which takes some 60 bytes for each word of the training set.
const MAX_JSON_BYTES: u64 = 4 << 30;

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
/// The caller is the file's only writer, as a [`Lock`](super::Lock) ensures. That allows a fixed
/// temporary name, which the next attempt overwrites: killed runs do not pile up partial checkpoints.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<(), FileError> {
    let partial = path.with_added_extension("partial");
    // Windows flushes only a file that is open for writing.
    let flush = || File::options().write(true).open(&partial)?.sync_all();
    let written = write(&partial).and_then(|()| flush());
    written.at(path).inspect_err(|_| {
        // On a full disk, a cut file would only take the room that is needed.
        let _ = fs::remove_file(&partial);
    })?;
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

/// Reads a value from a JSON file, which an editor may have given a byte-order mark.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let json = read_bounded(path, MAX_JSON_BYTES)?;
    serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json)).at(path)
}

/// Writes a value as postcard, atomically. That format has no names, so any change to the value's
/// type needs a new version.
pub fn write_binary(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    write_atomically(path, |partial| {
        fs::write(partial, postcard::to_stdvec(value).map_err(io::Error::other)?)
    })
}

/// Reads what [`write_binary`] wrote.
pub fn read_binary<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let unreadable =
        "the file is damaged or from a newer release; delete its folder to make it again";
    postcard::from_bytes(&fs::read(path).at(path)?)
        .map_err(|_| io::Error::other(unreadable))
        .at(path)
}

/// A hidden folder beside `destination`, to fill and then hand to [`publish_folder`].
///
/// The caller holds the destination's [`Lock`](super::Lock). That allows a fixed name, so that what a
/// killed run left is removed here.
pub fn staging_folder(destination: &Path) -> Result<TempDir, FileError> {
    let name = format!(".{}.staging", destination.file_name().unwrap_or_default().display());
    let parent = destination.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(parent).at(parent)?;
    let leftover = parent.join(&name);
    if leftover.exists() {
        fs::remove_dir_all(&leftover).at(&leftover)?;
    }
    tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in(parent).at(parent)
}

/// Moves a complete folder to `destination`. What stood there is deleted only after the move.
pub fn publish_folder(staged: TempDir, destination: &Path) -> Result<(), FileError> {
    // After a kill between the two moves this holds the only copy, so no later run removes it.
    let parent = destination.parent().unwrap_or(Path::new("."));
    let outgoing = tempfile::Builder::new().prefix(".replaced-").tempdir_in(parent).at(parent)?;
    let replaced = outgoing.path().join("replaced");
    if destination.exists() {
        fs::rename(destination, &replaced).at(destination)?;
    }
    fs::rename(staged.path(), destination).at(destination).inspect_err(|_| {
        // The move's own error is the one to report, whether or not there is anything to put back.
        let _ = fs::rename(&replaced, destination);
    })
}

/// The files in and below a folder, sorted and without hidden ones; for a file, the file itself.
pub fn visible_files(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    walk_visible(path, |_| false).collect()
}

/// As [`visible_files`], but the walk goes on after an entry that cannot be read. It passes over the
/// files and folders below `path` for which `is_left_out` holds.
pub fn walk_visible(
    path: &Path,
    is_left_out: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = Result<PathBuf, FileError>> {
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_visited = move |entry: &DirEntry| {
        entry.depth() == 0 || !(is_hidden(entry.path()) || is_left_out(entry.path()))
    };
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
    walk.into_iter().filter_entry(is_visited).filter_map(move |entry| match entry {
        Ok(entry) => {
            // The path itself may be a pipe.
            let kind = entry.file_type();
            (kind.is_file() || (entry.depth() == 0 && !kind.is_dir()))
                .then(|| Ok(entry.into_path()))
        }
        // Emacs locks a file by a hidden link that leads nowhere.
        Err(error) if error.depth() > 0 && error.path().is_some_and(is_hidden) => None,
        Err(error) => {
            let place = error.path().unwrap_or(path).to_owned();
            let cause = error.into_io_error();
            let of_loop = || io::Error::other("this link leads to a folder that holds it");
            Some(Err(cause.unwrap_or_else(of_loop)).at(place))
        }
    })
}
