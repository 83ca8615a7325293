//! Where long work keeps its state, at any depth of its folder, until it is done.
//!
//! A file beside each checkpoint lists the digests of all its versions. A digest is added before the new
//! version is moved into place, so the list has the current file's digest whenever a run is killed.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{At, Digest, FileError, visible_files, write_atomically};

/// The name of a checkpoint.
pub const FILE: &str = "checkpoint.safetensors";

/// Has `write` fill a checkpoint, atomically.
pub fn save(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), FileError> {
    write_atomically(path, |partial| {
        write(partial)?;
        let mut list = File::options().create(true).append(true).open(list_of(path))?;
        writeln!(list, "{}", Digest::of_file(partial)?)?;
        list.sync_all()
    })
}

/// The checkpoints in and below a folder.
pub fn all_in(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut files = visible_files(folder)?;
    files.retain(|file| file.ends_with(FILE));
    Ok(files)
}

/// Whether a checkpoint is as it was saved. The earliest have no list, and need only be readable.
pub fn is_whole(path: &Path) -> bool {
    match fs::read_to_string(list_of(path)) {
        Ok(list) => Digest::of_file(path).is_ok_and(|digest| list.contains(&digest.to_string())),
        Err(_) => {
            fs::read(path).is_ok_and(|bytes| safetensors::SafeTensors::deserialize(&bytes).is_ok())
        }
    }
}

/// Deletes a checkpoint and its list.
pub fn remove(path: &Path) -> Result<(), FileError> {
    for file in [path, &list_of(path)] {
        match fs::remove_file(file) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause).at(file),
            _ => {}
        }
    }
    Ok(())
}

fn list_of(checkpoint: &Path) -> PathBuf {
    checkpoint.with_extension("sha256")
}
