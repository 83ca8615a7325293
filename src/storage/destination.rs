//! The one rule for writing where a user asked: check before the work, replace only our own earlier
//! output, and leave a whole file or none.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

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
        if self.is_stream() {
            return fs::write(&self.path, contents).at(&self.path);
        }
        Self::write_all(&[(self, contents.as_ref())])
    }

    /// Writes several files. None is moved into place until all are on the disk, so a full one gets none.
    pub fn write_all(files: &[(&Self, &[u8])]) -> Result<(), FileError> {
        let mut staged = Vec::new();
        for (destination, contents) in files {
            let mut file = destination.stage()?;
            file.as_file_mut().write_all(contents).at(&destination.path)?;
            file.as_file().sync_all().at(&destination.path)?;
            // Closed, since there may be more files than a process can keep open.
            staged.push(file.into_temp_path());
        }
        files.iter().try_for_each(|(destination, _)| destination.check_vacant())?;
        for (file, (destination, _)) in staged.into_iter().zip(files) {
            file.persist(destination.target()).at(&destination.path)?;
        }
        Ok(())
    }

    /// Moves a file from [`stage`](Self::stage) into place, unless that has been taken meanwhile.
    pub fn publish(&self, staged: NamedTempFile) -> Result<(), FileError> {
        staged.as_file().sync_all().at(&self.path)?;
        self.check_vacant()?;
        staged.persist(self.target()).map(drop).at(&self.path)
    }

    /// A pipe or a device, such as `/dev/stdout`, holds nothing that could be lost.
    fn is_stream(&self) -> bool {
        self.path.metadata().is_ok_and(|entry| !entry.is_file() && !entry.is_dir())
    }

    /// A link stays, and the file behind it is replaced.
    fn target(&self) -> PathBuf {
        // A link to a file that does not exist yet cannot be canonicalised.
        let behind_link =
            || self.path.read_link().map(|link| self.path.with_file_name("").join(link));
        self.path.canonicalize().or_else(|_| behind_link()).unwrap_or_else(|_| self.path.clone())
    }

    fn check_vacant(&self) -> Result<(), FileError> {
        let names_a_folder = self.path.to_string_lossy().ends_with(path::is_separator);
        let entry = match self.path.metadata() {
            Err(cause) if cause.kind() == ErrorKind::NotFound && !names_a_folder => return Ok(()),
            found => found.at(&self.path)?,
        };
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
    /// Contents that are too large for memory are written into it, and then [published](Self::publish).
    pub fn stage(&self) -> Result<NamedTempFile, FileError> {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(path: &Path) -> Result<Destination<'static>, FileError> {
        Destination::claim(path, "ours", |path| fs::read(path).unwrap().starts_with(b"ours"))
    }

    #[test]
    fn only_our_own_output_is_replaced_and_nothing_else_is_left() {
        let root = tempfile::tempdir().unwrap();
        let path = root.path().join("out");
        claim(&path).unwrap().write("ours, first").unwrap();
        let second = claim(&path).unwrap();
        second.write("ours, second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"ours, second");

        fs::write(&path, "theirs").unwrap();
        assert!(claim(&path).is_err() && second.write("ours, late").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"theirs");
        assert_eq!(fs::read_dir(&root).unwrap().count(), 1);
    }

    #[test]
    fn a_path_that_cannot_be_written_fails_at_the_claim() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("file"), "").unwrap();
        for name in [".", "absent/out", "absent/", "file/out", &"long".repeat(100)] {
            assert!(claim(&root.path().join(name)).is_err(), "{name}");
        }
        assert!(check_writable(&root.path().join("file/folder")).is_err());
        check_writable(&root.path().join("new/folder")).unwrap();
        assert_eq!(fs::read_dir(&root).unwrap().count(), 1);
    }

    #[test]
    fn one_failure_among_several_files_leaves_none() {
        let root = tempfile::tempdir().unwrap();
        let gone = tempfile::tempdir().unwrap();
        let [first, second] = [&root, &gone].map(|folder| claim(&folder.path().join("a")).unwrap());
        drop(gone);
        assert!(Destination::write_all(&[(&first, b"ours"), (&second, b"ours")]).is_err());
        assert_eq!(fs::read_dir(&root).unwrap().count(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let root = tempfile::tempdir().unwrap();
        let link = root.path().join("link");
        std::os::unix::fs::symlink("file", &link).unwrap();
        for contents in ["ours, new", "ours, again"] {
            claim(&link).unwrap().write(contents).unwrap();
            assert_eq!(fs::read_to_string(root.path().join("file")).unwrap(), contents);
        }
    }
}
