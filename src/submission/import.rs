//! Stores an outside system's CoNLL-U as a submission.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::record::IMPORTED;
use super::{
    Declaration, DeclarationError, FIRST_SEED, Parses, Predictions, Provenance, Record,
    ScoringError, Store, StoreError, Submission, TextRecord, Training, broken_trees_caution,
    score_predictions, split_seed, with_seed,
};
use crate::dataset::{DataError, Dataset, ManifestError};
use crate::score::{ExtraWords, ScoreError, score_files};
use crate::storage::Digest;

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
    #[error(transparent)]
    Declaration(#[from] DeclarationError),
    #[error("{0} is a stored run of a recipe; choose another name")]
    NamesARun(String),
    #[error("{0} was imported with other contents; choose another name, or pass --replace")]
    NamesAnImport(String),
    #[error(
        "these are the very labels of {0}, so they are no further seed and would show a spread of 0; import the output of another training run"
    )]
    SameLabels(String),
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
    mut note: impl FnMut(String),
) -> Result<PathBuf, ImportError> {
    let name = &declaration.stored_name();
    let (system, seed) = declaration.system_and_seed();
    let (earlier, siblings) = earlier_imports(&declaration, store)?;
    declaration.check(&dataset.manifest)?;
    Submission::check_unambiguous(path)?;
    let scoring = &dataset.manifest.scoring;
    let scored = score_files(path, &dataset.all_gold()?, scoring, &mut note)?;
    let labelled = scored.parts.values().flat_map(|parts| parts.values());
    let files = labelled.chain(scored.parses.values()).map(|part| part.name());
    let modality = declaration.settle_modality(files, earlier.as_ref(), &siblings, note)?;
    let present: Vec<_> =
        dataset.manifest.texts().filter(|text| scored.parts.contains_key(&text.name)).collect();
    let mut texts = Vec::new();
    let mut records = Vec::new();
    let mut predictions = Vec::new();
    for &text in &present {
        let blind = dataset.blind(text)?;
        let parts = &scored.parts[&text.name];
        let parts = || parts.iter().map(|(&task, part)| (task, part));
        predictions.push(Predictions::from_documents(&blind, parts())?.counted(scoring));
        let extra_words = ExtraWords::count(&blind, parts(), scoring);
        records.push(TextRecord::of(&text.name, &blind.blind(), extra_words));
        texts.push(blind.blind());
    }
    let parses = Parses::from_iter(&scored.parses);
    if score_predictions(dataset, &records, &predictions, &parses)? != scored.scorecard {
        return Err(ImportError::WouldChangeScore);
    }

    let earlier_title = || siblings.iter().chain(&earlier).find_map(|run| title(run).as_str());
    // A tagger's digest is that of its labels alone, as stored imports have it.
    let digest = match parses.is_empty() {
        true => Digest::of_json(&predictions),
        false => Digest::of_json(&(&predictions, &parses)),
    };
    let mut settings = json!({ "labels": digest, "system": system, "seed": seed });
    if let Some(title) = declaration.title.or_else(earlier_title) {
        settings["title"] = title.into();
    }
    let record = Record {
        format: Record::format_for(&dataset.manifest, &parses),
        manifest: dataset.manifest.name.clone(),
        gold: dataset.manifest.gold_digest()?,
        modality,
        reproduces: None,
        texts: records,
        draws: vec![scored.scorecard],
        training: Training::default(),
        provenance: Provenance {
            cautions: Vec::from_iter(broken_trees_caution(scored.parses.values())),
            ..Provenance::of(IMPORTED, settings)
        },
    };
    let labels = |record: &Record| record.provenance.settings["labels"].clone();
    let may_replace = |stored: &Record| {
        stored.is_import()
            && (replace == Replace::EarlierImport || labels(stored) == labels(&record))
    };
    if let Some(sibling) = siblings.iter().find(|run| labels(&run.record) == labels(&record)) {
        return Err(ImportError::SameLabels(with_seed(&sibling.name, FIRST_SEED)));
    }
    if earlier.is_some_and(|stored| !may_replace(&stored.record)) {
        return Err(ImportError::NamesAnImport(name.to_owned()));
    }
    let folder = store.save(name, &record, &texts, &[predictions], &parses, &may_replace)?;
    if let Some(new) = declaration.title {
        for mut sibling in siblings.into_iter().filter(|run| title(run) != new) {
            sibling.record.provenance.settings["title"] = new.into();
            sibling.rewrite_record()?;
        }
    }
    Ok(folder)
}

/// The import that has the run's name, and those of its system's other seeds. It fails if the
/// system's name is that of a recipe's run.
fn earlier_imports(
    declaration: &Declaration,
    store: &Store,
) -> Result<(Option<Submission>, Vec<Submission>), ImportError> {
    let name = declaration.stored_name();
    let (system, _) = declaration.system_and_seed();
    let mut siblings = Vec::new();
    for other in store.names()? {
        let (other_system, _) = split_seed(&other);
        if other_system != system && other_system != declaration.base_name() {
            continue;
        }
        match store.find(&other)? {
            Some(run) if !run.record.is_import() => return Err(ImportError::NamesARun(other)),
            Some(run) if other_system == system => siblings.push(run),
            _ => {}
        }
    }
    let earlier = siblings.extract_if(.., |run| run.name == name).next();
    Ok((earlier, siblings))
}

fn title(run: &Submission) -> &Value {
    &run.record.provenance.settings["title"]
}
