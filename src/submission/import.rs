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
use crate::storage::{Digest, Format};

/// Whether an import may take the place of an earlier one with other labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// It may not.
    Never,
    /// It may. A run of a recipe is never replaced.
    EarlierImport,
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

/// Stores a folder of CoNLL-U as the submission `name`, and returns the submission's folder.
pub fn import(
    path: &Path,
    name: &str,
    modality: Modality,
    replace: Replace,
    (dataset, store): (&Dataset, &Store),
    note: impl FnMut(String),
) -> Result<PathBuf, ImportError> {
    check_name(name)?;
    Submission::check_unambiguous(path)?;
    let scored = score_files(path, &dataset.all_gold()?, note)?;
    let present: Vec<_> =
        dataset.manifest.texts().filter(|text| scored.parts.contains_key(&text.name)).collect();
    let mut texts = Vec::new();
    let mut predictions = Vec::new();
    for &text in &present {
        let blind = dataset.blind(text)?;
        let parts = &scored.parts[&text.name];
        predictions.push(Predictions::from_documents(
            &blind,
            parts.iter().map(|(&task, part)| (task, part)),
        )?);
        texts.push(blind.blind());
    }
    if score_predictions(dataset, present.iter().copied(), &predictions)? != scored.scorecard {
        return Err(ImportError::WouldChangeScore);
    }

    let record = Record {
        format: Format,
        manifest: dataset.manifest.name.clone(),
        gold: dataset.manifest.gold_digest()?,
        modality,
        reproduces: None,
        texts: present
            .iter()
            .zip(&texts)
            .map(|(text, blind)| TextRecord::of(&text.name, blind))
            .collect(),
        draws: vec![scored.scorecard],
        training: Training::default(),
        provenance: Provenance {
            recipe: IMPORTED.to_owned(),
            settings: json!({ "labels": Digest::of_json(&predictions) }),
            ..Provenance::default()
        },
    };
    let may_replace = |stored: &Record| {
        stored.is_import()
            && (replace == Replace::EarlierImport || stored.provenance == record.provenance)
    };
    match store.find(name)? {
        Some(stored) if !stored.record.is_import() => Err(ImportError::NamesARun(name.to_owned())),
        Some(stored) if !may_replace(&stored.record) => {
            Err(ImportError::NamesAnImport(name.to_owned()))
        }
        _ => Ok(store.save(name, &record, &texts, &[predictions], &may_replace)?),
    }
}
