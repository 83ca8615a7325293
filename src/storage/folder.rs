//! Reads from a folder on disk, or from one that is built into the binary.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::Dir;

use super::{At, FileError, read_bounded};

/// The most that a file of a source may hold. The largest of the built-in task has under 100 MB.
pub const MAX_SOURCE_FILE_BYTES: u64 = 2 << 30;

/// The most that a record or a list may hold. A sweep's record takes about 1 kB a trial.
const MAX_RECORD_BYTES: u64 = 256 << 20;

/// A folder to read from: on disk, or compiled into the binary so that it needs no checkout.
#[derive(Clone, Debug)]
pub enum Folder {
    /// A folder on disk.
    Disk(PathBuf),
    /// A folder of the repository as it stood at build time.
    BuiltIn(&'static Dir<'static>),
}

impl Folder {
    /// The contents of a file in this folder.
    pub fn read(&self, name: &str) -> Result<Cow<'static, [u8]>, FileError> {
        self.read_within(name, MAX_SOURCE_FILE_BYTES)
    }

    fn read_within(&self, name: &str, limit: u64) -> Result<Cow<'static, [u8]>, FileError> {
        match self {
            Self::Disk(root) => read_bounded(&root.join(name), limit).map(Cow::Owned),
            Self::BuiltIn(dir) => dir
                .get_file(dir.path().join(name))
                .map(|file| Cow::Borrowed(file.contents()))
                .ok_or(io::ErrorKind::NotFound)
                .at(self.path(name)),
        }
    }

    /// The contents of a UTF-8 file in this folder, less any byte-order mark.
    pub fn read_text(&self, name: &str) -> Result<String, FileError> {
        self.read_text_within(name, MAX_RECORD_BYTES)
    }

    /// As [`read_text`](Self::read_text), for a file that may hold `limit` bytes.
    pub fn read_text_within(&self, name: &str, limit: u64) -> Result<String, FileError> {
        let text = io::read_to_string(&*self.read_within(name, limit)?).at(self.path(name))?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    /// How messages name a file in this folder.
    pub fn path(&self, name: &str) -> PathBuf {
        match self {
            Self::Disk(root) => root.join(name),
            Self::BuiltIn(dir) => Path::new("<built-in>").join(dir.path()).join(name),
        }
    }
}
