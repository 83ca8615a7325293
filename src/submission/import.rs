//! Stores an outside system's CoNLL-U as a submission.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::record::IMPORTED;
use super::{
    Modality, Predictions, Provenance, Record, ScoringError, Store, StoreError, Submission,
    TextRecord, Training, check_name, score_predictions,
};
use crate::dataset::{DataError, Dataset, ManifestError};
use crate::score::{ScoreError, score_files};
use crate::storage::Digest;

/// Whether an import may take the place of an earlier one with other labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// It may not.
    Never,
    /// It may. A run of a recipe is never replaced.
    EarlierImport,
}

/// A recipe's seed unless it is given another. The run under it has the system's plain name.
const FIRST_SEED: u64 = 1;

/// What a user says of the files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Declaration<'a> {
    /// The system's name. It may end in `+seed=N`, as the stored name does.
    pub name: &'a str,
    /// Its title in tables. Without one, that of an earlier import of the name stays.
    pub title: Option<&'a str>,
    /// The seed of this run. Imports of one system under several seeds are pooled.
    pub seed: Option<u64>,
    /// What it was trained on.
    pub modality: Modality,
}

impl Declaration<'_> {
    /// The name that the run is stored under.
    pub fn stored_name(&self) -> String {
        match (self.seed, self.system_and_seed()) {
            (None, _) => self.name.to_owned(),
            (_, (system, FIRST_SEED)) => system.to_owned(),
            (_, (system, seed)) => format!("{system}+seed={seed}"),
        }
    }

    fn system_and_seed(&self) -> (&str, u64) {
        let in_name = self.name.rsplit_once("+seed=");
        let in_name = in_name.and_then(|(system, seed)| Some((system, seed.parse().ok()?)));
        let (system, seed) = in_name.unwrap_or((self.name, FIRST_SEED));
        (system, self.seed.unwrap_or(seed))
    }
}

/// Files that could not be stored.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ImportError {
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Score(#[from] ScoreError),
    #[error(transparent)]
    Scoring(#[from] ScoringError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{0} is a stored run of a recipe; choose another name")]
    NamesARun(String),
    #[error("{0} was imported with other contents; choose another name, or pass --replace")]
    NamesAnImport(String),
    #[error(
        "stored, these files would not keep their score, because their words or tags have no place in the blind texts; score the folder itself"
    )]
    WouldChangeScore,
}

/// Stores a folder of CoNLL-U as a submission, and returns the submission's folder.
pub fn import(
    path: &Path,
    declaration: Declaration,
    replace: Replace,
    (dataset, store): (&Dataset, &Store),
    note: impl FnMut(String),
) -> Result<PathBuf, ImportError> {
    let name = &declaration.stored_name();
    let (system, seed) = declaration.system_and_seed();
    check_name(name)?;
    if store.find(system)?.is_some_and(|run| !run.record.is_import()) {
        return Err(ImportError::NamesARun(system.to_owned()));
    }
    Submission::check_unambiguous(path)?;
    let scoring = &dataset.manifest.scoring;
    let scored = score_files(path, &dataset.all_gold()?, scoring, note)?;
    let present: Vec<_> =
        dataset.manifest.texts().filter(|text| scored.parts.contains_key(&text.name)).collect();
    let mut texts = Vec::new();
    let mut predictions = Vec::new();
    for &text in &present {
        let blind = dataset.blind(text)?;
        let parts = &scored.parts[&text.name];
        let parts = parts.iter().map(|(&task, part)| (task, part));
        predictions.push(Predictions::from_documents(&blind, parts)?.counted(scoring));
        texts.push(blind.blind());
    }
    if score_predictions(dataset, present.iter().copied(), &predictions)? != scored.scorecard {
        return Err(ImportError::WouldChangeScore);
    }

    let earlier = store.find(name)?;
    let earlier_title = || earlier.as_ref()?.record.provenance.settings["title"].as_str();
    let mut settings =
        json!({ "labels": Digest::of_json(&predictions), "system": system, "seed": seed });
    if let Some(title) = declaration.title.or_else(earlier_title) {
        settings["title"] = title.into();
    }
    let record = Record {
        format: Record::format_for(&dataset.manifest),
        manifest: dataset.manifest.name.clone(),
        gold: dataset.manifest.gold_digest()?,
        modality: declaration.modality,
        reproduces: None,
        texts: present
            .iter()
            .zip(&texts)
            .map(|(text, blind)| TextRecord::of(&text.name, blind))
            .collect(),
        draws: vec![scored.scorecard],
        training: Training::default(),
        provenance: Provenance { recipe: IMPORTED.to_owned(), settings, ..Provenance::default() },
    };
    let labels = |record: &Record| record.provenance.settings["labels"].clone();
    let may_replace = |stored: &Record| {
        stored.is_import()
            && (replace == Replace::EarlierImport || labels(stored) == labels(&record))
    };
    match earlier {
        Some(stored) if !stored.record.is_import() => Err(ImportError::NamesARun(name.to_owned())),
        Some(stored) if !may_replace(&stored.record) => {
            Err(ImportError::NamesAnImport(name.to_owned()))
        }
        _ => Ok(store.save(name, &record, &texts, &[predictions], &may_replace)?),
    }
}
