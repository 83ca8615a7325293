//! `done.json`, the receipt of a finished step. It holds the digests of the step's files and inputs.
//! It is written last, so a folder without one is unfinished.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::storage::{At, Digest, FileError, checkpoint, read_json, visible_files, write_json};
use crate::submission::StepRecord;

pub(super) const FILE: &str = "done.json";

/// While a step is unfinished, the digests of the inputs that its checkpoints came from.
pub(super) const STARTED: &str = "started.json";

/// Digests by the names of files or of inputs.
pub(super) type Digests = BTreeMap<String, Digest>;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Receipt {
    #[serde(flatten)]
    pub(super) record: StepRecord,
    /// Receipts of release 0.1.0 have no digests.
    #[serde(rename = "seal")]
    checksums: Option<Checksums>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Checksums {
    /// For each input, the digest of its files at the time when this step read them.
    inputs: Digests,
    /// The digest of each file that this step wrote.
    files: Digests,
}

impl Receipt {
    pub(super) fn read(folder: &Path) -> Result<Self, FileError> {
        read_json(&folder.join(FILE))
    }

    /// Writes the receipt for the files that are now in a folder, and returns their combined digest.
    pub(super) fn issue(
        folder: &Path,
        record: StepRecord,
        inputs: Digests,
    ) -> Result<Digest, FileError> {
        let files = results_in(folder)?;
        let digest = Digest::of_json(&files);
        let checksums = Some(Checksums { inputs, files });
        write_json(&folder.join(FILE), &Self { record, checksums })?;
        Ok(digest)
    }

    /// The digest of a folder's files, if they are undamaged and were made from these inputs.
    /// Otherwise the error says why the step must run again.
    pub(super) fn verify(folder: &Path, inputs: &Digests) -> Result<Digest, String> {
        let receipt = Self::read(folder).map_err(|_| format!("{FILE} is damaged"))?;
        let Some(recorded) = &receipt.checksums else { return receipt.upgrade(folder, inputs) };
        let has_changed = |name: &&String| recorded.inputs.get(*name) != inputs.get(*name);
        if let Some(name) = inputs.keys().find(has_changed) {
            return Err(format!("its input `{name}` has been made anew"));
        }
        for (name, digest) in &recorded.files {
            if Digest::of_file(&folder.join(name)).ok().as_ref() != Some(digest) {
                return Err(format!("{name} is missing or damaged"));
            }
        }
        Ok(Digest::of_json(&recorded.files))
    }

    /// Adds digests to an old receipt that has none. Vectors and models took hours to train, so they
    /// are kept if they can be read. Predictions are redone, because nothing shows which model made them.
    fn upgrade(self, folder: &Path, inputs: &Digests) -> Result<Digest, String> {
        if self.record.step == "prediction" {
            return Err("nothing shows which model made it".to_owned());
        }
        let files = visible_files(folder).map_err(|error| error.to_string())?;
        if let Some(file) = files.iter().find(|file| is_result(file) && !is_readable(file)) {
            return Err(format!("{} is damaged", file.display()));
        }
        Self::issue(folder, self.record, inputs.clone()).map_err(|error| error.to_string())
    }
}

/// Whether a file is part of a step's result. Logs, checkpoints and partly written files are not.
fn is_result(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ![FILE, STARTED, checkpoint::FILE].iter().any(|name| file.ends_with(name))
        && !["log", "partial", "sha256"].iter().any(|other| extension == *other)
}

fn is_readable(file: &Path) -> bool {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("json") => read_json::<IgnoredAny>(file).is_ok(),
        Some("safetensors") => {
            fs::read(file).is_ok_and(|bytes| safetensors::SafeTensors::deserialize(&bytes).is_ok())
        }
        _ => true,
    }
}

fn results_in(folder: &Path) -> Result<Digests, FileError> {
    let entry = |file: &Path| {
        let name = file.strip_prefix(folder).unwrap_or(file).to_string_lossy().into_owned();
        Ok((name, Digest::of_file(file).at(file)?))
    };
    visible_files(folder)?.iter().filter(|file| is_result(file)).map(|file| entry(file)).collect()
}
