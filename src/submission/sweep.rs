//! `NAME.sweep.json`: the results of a sweep, all of them on validation sentences.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::store::{BUILT_IN, check_name};
use super::{StepRecord, Store, StoreError};
use crate::score::TextScores;
use crate::storage::{
    At, Destination, Digest, Folder, Format, Lock, check_writable, read_bounded, read_json,
};

const RESULTS: &str = ".sweep.json";
const BEST: &str = "-best.toml";

/// The first line of a best setting's recipe, before the digest of the rest, by which an edit shows.
const SEAL: &str = "# Written by `evalatin sweep`, which replaces this file unless you edit it: ";

/// A recipe has about 1 kB, so a larger file than this is not ours.
const MAX_RECIPE_BYTES: u64 = 1 << 20;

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
    /// The commonest confusions of tags, with their counts. A key is as [`TrialResult::confusion`] writes it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub confusions: BTreeMap<String, u64>,
    /// The accuracy on each group of withheld files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub withheld: BTreeMap<String, TextScores>,
    /// The epoch whose weights were kept.
    pub best_epoch: Option<usize>,
    /// The commit, device and time of its training.
    pub training: StepRecord,
}

impl TrialResult {
    /// The name of a confusion, such as `ADJ as NOUN` for adjectives that were tagged as nouns.
    pub fn confusion(gold: &str, given: &str) -> String {
        format!("{gold} as {given}")
    }
}

impl SweepRecord {
    /// How many of its trials have a result.
    pub fn finished_trials(&self) -> usize {
        self.trials.iter().flat_map(|trial| &trial.result).count()
    }
}

impl Store {
    /// The sweep with this name in the store's folder, if there is one. No built-in sweep stands in.
    pub fn own_sweep(&self, name: &str) -> Result<Option<SweepRecord>, StoreError> {
        check_name(name)?;
        let [results, _] = self.sweep_files(name);
        Ok(results.exists().then(|| read_json(&results)).transpose()?)
    }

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

    /// Fails if saving a sweep could not write, or would replace that of another design.
    pub fn check_sweep_vacant(&self, record: &SweepRecord) -> Result<(), StoreError> {
        check_name(&record.name)?;
        check_writable(&self.folder)?;
        let [results, best] = self.sweep_files(&record.name);
        match (results.exists(), best.exists()) {
            (false, false) => Ok(()),
            (false, true) => Err(StoreError::Occupied(best)),
            _ if has_design(&results, &record.design) => {
                claim_results(&results, &record.design).map(drop)
            }
            _ => Err(StoreError::Occupied(results)),
        }
    }

    /// Stores a sweep and the recipe of its best setting, and returns their files. It stores nothing
    /// in place of a sweep with more finished trials. A recipe that has been edited stays, and the
    /// new one gets the next number: `NAME-best-2.toml`.
    pub fn save_sweep(
        &self,
        record: &SweepRecord,
        best: &str,
    ) -> Result<Option<[PathBuf; 2]>, StoreError> {
        let [results, mut recipe] = self.sweep_files(&record.name);
        let _lock = Lock::acquire(&results, || ())?;
        let Some(json) = self.replacement(record)? else { return Ok(None) };
        let is_own = |path: &Path| is_unedited(path, best);
        let mut number = 1;
        while recipe.exists() && !is_own(&recipe) {
            number += 1;
            recipe = self.folder.join(format!("{}-best-{number}.toml", record.name));
        }
        Destination::write_all(&[
            (&claim_results(&results, &record.design)?, json.as_bytes()),
            (&Destination::claim(&recipe, "a sweep's recipe", is_own)?, sealed(best).as_bytes()),
        ])?;
        Ok(Some([results, recipe]))
    }

    /// Stores a sweep that is under way, unless the stored one has more finished trials. Returns
    /// whether it did.
    pub fn save_trials(&self, record: &SweepRecord) -> Result<bool, StoreError> {
        let [results, _] = self.sweep_files(&record.name);
        let _lock = Lock::acquire(&results, || ())?;
        let Some(json) = self.replacement(record)? else { return Ok(false) };
        claim_results(&results, &record.design)?.write(json)?;
        Ok(true)
    }

    /// The text of a sweep's file, if that may take the place of what is stored.
    fn replacement(&self, record: &SweepRecord) -> Result<Option<String>, StoreError> {
        self.check_sweep_vacant(record)?;
        let stored = self.own_sweep(&record.name)?;
        if stored.is_some_and(|stored| stored.finished_trials() > record.finished_trials()) {
            return Ok(None);
        }
        Ok(Some(serde_json::to_string_pretty(record).at(&self.folder)? + "\n"))
    }

    fn sweep_files(&self, name: &str) -> [PathBuf; 2] {
        [RESULTS, BEST].map(|ending| self.folder.join(format!("{name}{ending}")))
    }
}

fn has_design(results: &Path, design: &SweepDesign) -> bool {
    read_json::<SweepRecord>(results).is_ok_and(|stored| stored.design == *design)
}

fn claim_results<'a>(
    results: &Path,
    design: &'a SweepDesign,
) -> Result<Destination<'a>, StoreError> {
    Ok(Destination::claim(results, "a sweep of this design", |path| has_design(path, design))?)
}

fn sealed(recipe: &str) -> String {
    format!("{SEAL}{}\n{recipe}", Digest::of(recipe).short())
}

/// Whether a file is as a sweep wrote it. Without a seal, that is known only if it equals `best`.
fn is_unedited(file: &Path, best: &str) -> bool {
    let Ok(bytes) = read_bounded(file, MAX_RECIPE_BYTES) else { return false };
    let text = String::from_utf8_lossy(&bytes);
    text == best || text.split_once('\n').is_some_and(|(_, recipe)| text == sealed(recipe))
}
