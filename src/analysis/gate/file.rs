//! A snapshot on disk: its formats, the paths in it, and updates that do not race.
//!
//! A file may hold the snapshots of several tasks. With one task it is that snapshot alone.

use std::collections::BTreeMap;
use std::io;
use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{GateError, Scored, Snapshot};
use crate::score::Scorecard;
use crate::storage::{
    At, Destination, Digest, FileError, Format, Formats, Lock, read_json, with_slashes,
};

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
        // On Windows, the standard function adds a prefix that no path of the user's has.
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        Ok(Self { path: path.to_owned(), folder })
    }

    /// The snapshot of the task with this name, if the file has one.
    pub fn read(&self, task: &str) -> Result<Option<Snapshot>, FileError> {
        Ok(self.read_all()?.into_iter().find(|snapshot| snapshot.manifest == task))
    }

    /// The names of the tasks in the file.
    pub fn tasks(&self) -> Result<Vec<String>, FileError> {
        Ok(self.read_all()?.into_iter().map(|snapshot| snapshot.manifest).collect())
    }

    /// The snapshot of each task. A file that is absent or empty has none.
    fn read_all(&self) -> Result<Vec<Snapshot>, FileError> {
        match self.path.metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            Ok(entry) if entry.is_file() && entry.len() == 0 => Ok(Vec::new()),
            _ => read_snapshots(&self.path),
        }
    }

    /// Fails unless the file can be written, and is free or holds a snapshot.
    pub fn claim(&self) -> Result<Destination<'static>, FileError> {
        Destination::claim(&self.path, "a snapshot that this release reads", |path| {
            read_snapshots(path).is_ok()
        })
    }

    /// Writes the scores of `now` into the file, takes the `dropped` entries out, and returns what it
    /// held before for that task. Other tasks keep their scores.
    pub fn update(
        &self,
        now: &Snapshot,
        dropped: &[String],
    ) -> Result<Option<Snapshot>, GateError> {
        let destination = self.claim()?;
        // Two links to one snapshot must share a lock.
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let _lock = Lock::acquire(&target, || ())?;
        // Read under the lock, because another update may have finished while this one scored.
        let mut tasks = self.read_all()?;
        let before = tasks.extract_if(.., |snapshot| snapshot.manifest == now.manifest).last();
        let after = match before.clone() {
            Some(mut before) => {
                before.systems.retain(|name, _| !dropped.contains(name));
                before.updated(now.clone())?
            }
            None => now.clone(),
        };
        tasks.push(after);
        tasks.sort_by(|a, b| a.manifest.cmp(&b.manifest));
        let json = match &tasks[..] {
            [only] => serde_json::to_string_pretty(only),
            _ => serde_json::to_string_pretty(&SeveralTasks { format: Format, tasks }),
        };
        destination.write(json.at(&self.path)? + "\n")?;
        Ok(before)
    }

    /// A path as the snapshot holds it. Links in it stay, since they may be pointed elsewhere.
    pub fn relative(&self, path: &Path) -> Result<PathBuf, FileError> {
        let absolute = path::absolute(path).at(path)?;
        let relative = pathdiff::diff_paths(&absolute, &self.folder).unwrap_or(absolute);
        Ok(if relative == Path::new("") { ".".into() } else { with_slashes(&relative) })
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

/// The version of the format that holds several tasks.
const SEVERAL_TASKS: u32 = 4;

#[derive(Serialize, Deserialize)]
struct SeveralTasks {
    format: Format<SEVERAL_TASKS>,
    tasks: Vec<Snapshot>,
}

fn read_snapshots(path: &Path) -> Result<Vec<Snapshot>, FileError> {
    if path.metadata().at(path)?.len() > MAX_BYTES {
        let limit = MAX_BYTES / 1_000_000;
        let refusal = format!("a snapshot has at most {limit} MB; pass another --snapshot");
        return Err(io::Error::other(refusal)).at(path);
    }
    let json: Value = read_json(path)?;
    if json["format"].as_u64() >= Some(SEVERAL_TASKS.into()) {
        return Ok(serde_json::from_value::<SeveralTasks>(json).at(path)?.tasks);
    }
    if json["format"] != 1 {
        return Ok(vec![serde_json::from_value(json).at(path)?]);
    }
    let FirstFormat { manifest, gold, systems } = serde_json::from_value(json).at(path)?;
    let systems = systems.into_iter().map(|(name, scores)| (name, Scored { source: None, scores }));
    Ok(vec![Snapshot { format: Formats::SECOND, manifest, gold, systems: systems.collect() }])
}
