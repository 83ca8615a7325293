//! `done.json`, which vouches for a step's folder. It is written last.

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
    /// The earliest receipts have none.
    seal: Option<Seal>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Seal {
    /// Of the files of each input, as they were read.
    inputs: Digests,
    files: Digests,
}

impl Receipt {
    pub(super) fn read(folder: &Path) -> Result<Self, FileError> {
        read_json(&folder.join(FILE))
    }

    /// Vouches for the files that are now in a folder, and returns their digest.
    pub(super) fn issue(
        folder: &Path,
        record: StepRecord,
        inputs: Digests,
    ) -> Result<Digest, FileError> {
        let files = results_in(folder)?;
        let digest = Digest::of_json(&files);
        write_json(&folder.join(FILE), &Self { record, seal: Some(Seal { inputs, files }) })?;
        Ok(digest)
    }

    /// The digest of a folder's files if they are whole and came from these inputs; else what is wrong.
    pub(super) fn verify(folder: &Path, inputs: &Digests) -> Result<Digest, String> {
        let receipt = Self::read(folder).map_err(|_| format!("{FILE} is damaged"))?;
        let Some(seal) = &receipt.seal else { return receipt.adopt(folder, inputs) };
        if let Some(name) = inputs.keys().find(|&name| seal.inputs.get(name) != inputs.get(name)) {
            return Err(format!("its input `{name}` has been made anew"));
        }
        for (name, digest) in &seal.files {
            if Digest::of_file(&folder.join(name)).ok().as_ref() != Some(digest) {
                return Err(format!("{name} is missing or damaged"));
            }
        }
        Ok(Digest::of_json(&seal.files))
    }

    /// Seals a folder whose receipt has no digests. Vectors and models are hours of a user's work,
    /// and are kept if they can be read. Nothing shows which model made a prediction.
    fn adopt(self, folder: &Path, inputs: &Digests) -> Result<Digest, String> {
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

/// Logs, checkpoints and what an interrupted attempt left are no part of a result.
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
