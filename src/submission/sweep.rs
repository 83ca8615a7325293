//! `NAME.sweep.json`: the results of a sweep, all of them on validation sentences.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::store::{BUILT_IN, check_name};
use super::{StepRecord, Store, StoreError};
use crate::score::TextScores;
use crate::storage::{At, Digest, Folder, Format, Lock, read_json, write_atomically};

const RESULTS: &str = ".sweep.json";
const BEST: &str = "-best.toml";

/// A sweep's trials, and how they came about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepRecord {
    /// The version of this format.
    pub format: Format<1>,
    /// The sweep's name.
    pub name: String,
    /// What was run. A stored sweep is replaced only by one of the same design.
    pub design: SweepDesign,
    /// The digests of the training set and of each raw corpus that was used.
    pub data: BTreeMap<String, Digest>,
    /// Each setting on the screened folds, and then the best on the others.
    pub trials: Vec<Trial>,
}

/// All that decides which trials a sweep has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepDesign {
    /// The name of the task's manifest.
    pub manifest: String,
    /// The recipe's settings, before the grid changes them.
    pub settings: Value,
    /// The values of each key.
    pub grid: BTreeMap<String, Vec<Value>>,
    /// How many folds there are.
    pub folds: usize,
    /// How many of them every setting runs on.
    pub screen: usize,
    /// The seeds.
    pub seeds: Vec<u64>,
}

/// One setting on one fold with one seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The setting: a value for each key of the grid.
    pub values: BTreeMap<String, Value>,
    /// The fold that was held out, from 1.
    pub fold: usize,
    /// The seed.
    pub seed: u64,
    /// None if a step failed.
    pub result: Option<TrialResult>,
}

/// How a trial's model did on its fold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialResult {
    /// The words whose best hypothesis is right.
    pub top_1: TextScores,
    /// The words with the right label among their best three hypotheses.
    pub top_3: TextScores,
    /// The accuracy on each group of withheld files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub withheld: BTreeMap<String, TextScores>,
    /// The epoch whose weights were kept.
    pub best_epoch: Option<usize>,
    /// The commit, device and time of its training.
    pub training: StepRecord,
}

impl Store {
    /// The stored sweep with this name, if there is one.
    pub fn find_sweep(&self, name: &str) -> Result<Option<SweepRecord>, StoreError> {
        check_name(name)?;
        let file = &format!("{name}{RESULTS}");
        let on_disk = self.folder.join(file).exists().then(|| Folder::Disk(self.folder.clone()));
        let built_in = BUILT_IN.contains(file).then_some(Folder::BuiltIn(&BUILT_IN));
        for folder in on_disk.into_iter().chain(built_in) {
            let record: SweepRecord =
                serde_json::from_str(&folder.read_text(file)?).at(folder.path(file))?;
            if record.design.manifest == self.manifest {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    /// Fails if saving a sweep would replace anything but the files of one of the same design.
    pub fn check_sweep_vacant(&self, record: &SweepRecord) -> Result<(), StoreError> {
        check_name(&record.name)?;
        let [results, best] = self.sweep_files(&record.name);
        match (results.exists(), best.exists()) {
            (false, false) => Ok(()),
            (false, true) => Err(StoreError::Occupied(best)),
            _ if read_json::<SweepRecord>(&results)?.design == record.design => Ok(()),
            _ => Err(StoreError::Occupied(results)),
        }
    }

    /// Stores a sweep and the recipe of its best setting, and returns their files. It stores nothing
    /// in place of a sweep with more finished trials.
    pub fn save_sweep(
        &self,
        record: &SweepRecord,
        best: &str,
    ) -> Result<Option<[PathBuf; 2]>, StoreError> {
        let files = self.sweep_files(&record.name);
        let _lock = Lock::acquire(&files[0], || ())?;
        self.check_sweep_vacant(record)?;
        let finished =
            |sweep: &SweepRecord| sweep.trials.iter().flat_map(|trial| &trial.result).count();
        if files[0].exists() && finished(&read_json(&files[0])?) > finished(record) {
            return Ok(None);
        }
        let json = serde_json::to_string_pretty(record).at(&files[0])? + "\n";
        for (file, contents) in files.iter().zip([&json, best]) {
            write_atomically(file, |partial| fs::write(partial, contents))?;
        }
        Ok(Some(files))
    }

    fn sweep_files(&self, name: &str) -> [PathBuf; 2] {
        [RESULTS, BEST].map(|ending| self.folder.join(format!("{name}{ending}")))
    }
}
