//! A snapshot on disk: both of its formats, the paths in it, and updates that do not race.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use same_file::Handle;
use serde::Deserialize;
use serde_json::Value;

use super::{GateError, Scored, Snapshot};
use crate::score::Scorecard;
use crate::storage::{At, Destination, Digest, FileError, Formats, read_json};

/// A system takes under 2 kB on EvaLatin.
const MAX_BYTES: u64 = 16_000_000;

/// The place of a snapshot, which need not exist yet.
#[derive(Debug)]
pub struct SnapshotFile {
    path: PathBuf,
    /// Without links, so that `..` leads from it where the path's text says.
    folder: PathBuf,
}

impl SnapshotFile {
    /// The snapshot at this path.
    pub fn at(path: &Path) -> Result<Self, FileError> {
        let absolute = path::absolute(path).at(path)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        Ok(Self { path: path.to_owned(), folder })
    }

    /// The snapshot, unless the file is absent or empty.
    pub fn read(&self) -> Result<Option<Snapshot>, FileError> {
        match self.path.metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Ok(entry) if entry.is_file() && entry.len() == 0 => Ok(None),
            _ => read_snapshot(&self.path).map(Some),
        }
    }

    /// Fails unless the file can be written, and is free or holds a snapshot.
    pub fn claim(&self) -> Result<Destination<'static>, FileError> {
        Destination::claim(&self.path, "a snapshot that this release reads", |path| {
            read_snapshot(path).is_ok()
        })
    }

    /// Writes the scores of `now` into the file, takes the `dropped` entries out, and returns what it
    /// held before.
    pub fn update(
        &self,
        now: &Snapshot,
        dropped: &[String],
    ) -> Result<Option<Snapshot>, GateError> {
        let destination = self.claim()?;
        let _lock = PassingLock::acquire(&self.path)?;
        // Read under the lock, because another update may have finished while this one scored.
        let before = self.read()?;
        let after = match before.clone() {
            Some(mut before) => {
                before.systems.retain(|name, _| !dropped.contains(name));
                before.updated(now.clone())?
            }
            None => now.clone(),
        };
        destination.write(serde_json::to_string_pretty(&after).at(&self.path)? + "\n")?;
        Ok(before)
    }

    /// A path as the snapshot holds it. Links in it stay, since they may be pointed elsewhere.
    pub fn relative(&self, path: &Path) -> Result<PathBuf, FileError> {
        let absolute = path::absolute(path).at(path)?;
        let relative = pathdiff::diff_paths(&absolute, &self.folder).unwrap_or(absolute);
        Ok(if relative == Path::new("") { ".".into() } else { relative })
    }

    /// The inverse of [`relative`](Self::relative).
    pub fn resolve(&self, relative: &Path) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(relative)
    }
}

#[derive(Deserialize)]
struct FirstFormat {
    manifest: String,
    gold: Digest,
    systems: BTreeMap<String, Scorecard>,
}

fn read_snapshot(path: &Path) -> Result<Snapshot, FileError> {
    if path.metadata().at(path)?.len() > MAX_BYTES {
        let limit = MAX_BYTES / 1_000_000;
        let refusal = format!("a snapshot has at most {limit} MB; pass another --snapshot");
        return Err(io::Error::other(refusal)).at(path);
    }
    let json: Value = read_json(path)?;
    if json["format"] != 1 {
        return serde_json::from_value(json).at(path);
    }
    let FirstFormat { manifest, gold, systems } = serde_json::from_value(json).at(path)?;
    let systems = systems.into_iter().map(|(name, scores)| (name, Scored { source: None, scores }));
    Ok(Snapshot { format: Formats::SECOND, manifest, gold, systems: systems.collect() })
}

/// A lock whose file goes with it, since it lies in the user's repository.
struct PassingLock {
    path: PathBuf,
    _held: Handle,
}

impl PassingLock {
    fn acquire(file: &Path) -> Result<Self, FileError> {
        // Two links to one snapshot must share a lock.
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let path = file.with_file_name(format!(".{name}.lock"));
        loop {
            let opened = File::options().create(true).append(true).open(&path).at(&path)?;
            opened.lock().at(&path)?;
            let held = Handle::from_file(opened).at(&path)?;
            // The last holder deleted the file that we waited on; only the one at the path counts.
            if Handle::from_path(&path).is_ok_and(|present| present == held) {
                return Ok(Self { path, _held: held });
            }
        }
    }
}

impl Drop for PassingLock {
    fn drop(&mut self) {
        // A file that stays does no harm: the next update takes it over.
        let _ = fs::remove_file(&self.path);
    }
}
