use std::borrow::Cow;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use include_dir::Dir;

use super::{At, FileError};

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
        match self {
            Self::Disk(root) => fs::read(root.join(name)).map(Cow::Owned),
            Self::BuiltIn(dir) => dir
                .get_file(dir.path().join(name))
                .map(|file| Cow::Borrowed(file.contents()))
                .ok_or_else(|| io::ErrorKind::NotFound.into()),
        }
        .at(self.path(name))
    }

    /// The contents of a UTF-8 file in this folder, less any byte-order mark.
    pub fn read_text(&self, name: &str) -> Result<String, FileError> {
        let text = io::read_to_string(&*self.read(name)?).at(self.path(name))?;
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
