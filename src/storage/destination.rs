//! The one rule for writing where a user asked: check before the work, replace only our own earlier
//! output, and leave a whole file or none.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{At, FileError};

/// A path that a command may write.
pub struct Destination<'a> {
    path: PathBuf,
    kind: &'a str,
    is_own: Box<dyn Fn(&Path) -> bool + 'a>,
}

impl<'a> Destination<'a> {
    /// Fails unless `path` can be written, and is free, empty or a file that `is_own` accepts.
    /// `kind` says in messages what that would be, as in "an earlier report".
    pub fn claim(
        path: &Path,
        kind: &'a str,
        is_own: impl Fn(&Path) -> bool + 'a,
    ) -> Result<Self, FileError> {
        let destination = Self { path: path.to_owned(), kind, is_own: Box::new(is_own) };
        if !destination.is_stream() {
            destination.check_vacant()?;
            destination.stage()?;
        }
        Ok(destination)
    }

    /// Writes the file atomically. Hours may have passed since the claim, so that is checked again.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<(), FileError> {
        let path = &self.path;
        if self.is_stream() {
            return fs::write(path, contents).at(path);
        }
        let mut staged = self.stage()?;
        staged.as_file_mut().write_all(contents.as_ref()).at(path)?;
        staged.as_file().sync_all().at(path)?;
        self.check_vacant()?;
        staged.persist(self.target()).map(drop).at(path)
    }

    /// A pipe or a device, such as `/dev/stdout`, holds nothing that could be lost.
    fn is_stream(&self) -> bool {
        self.path.metadata().is_ok_and(|entry| !entry.is_file() && !entry.is_dir())
    }

    /// A link stays, and the file behind it is replaced.
    fn target(&self) -> PathBuf {
        self.path.canonicalize().unwrap_or_else(|_| self.path.clone())
    }

    fn check_vacant(&self) -> Result<(), FileError> {
        let Ok(entry) = self.path.metadata() else { return Ok(()) };
        let refusal = if entry.is_dir() {
            "this is a folder; name a file".to_owned()
        } else if entry.len() > 0 && !(self.is_own)(&self.path) {
            format!("this exists and is not {}; move it away, or choose another name", self.kind)
        } else if entry.permissions().readonly() {
            "this file is read-only; make it writable, or choose another name".to_owned()
        } else {
            return Ok(());
        };
        Err(io::Error::other(refusal)).at(&self.path)
    }

    /// A hidden file beside the target, with the permissions that the target has or would get.
    fn stage(&self) -> Result<NamedTempFile, FileError> {
        let target = self.target();
        let folder = target.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        let staged = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path));
        let staged = staged.map_err(|cause| unwritable(folder, &cause))?;
        let kept: Option<Permissions> = target.metadata().ok().map(|entry| entry.permissions());
        kept.map_or(Ok(()), |kept| staged.as_file().set_permissions(kept)).at(&self.path)?;
        Ok(staged)
    }
}

/// Fails unless files can be made in `folder`, or else the folder itself can. It leaves nothing behind.
pub fn check_writable(folder: &Path) -> Result<(), FileError> {
    let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(existing).map(drop).map_err(|cause| unwritable(existing, &cause))
}

fn unwritable(folder: &Path, cause: &io::Error) -> FileError {
    let message = format!("cannot write into this folder ({}); choose another", cause.kind());
    FileError { path: folder.to_owned(), cause: io::Error::new(cause.kind(), message) }
}
