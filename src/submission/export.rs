//! Writes a stored run as the files that the organisers took.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Hypothesis, StoreError, Submission, check_name};
use crate::dataset::{DataError, Dataset};
use crate::score::{ScoreError, evaluate_with};
use crate::storage::{At, Destination, FileError, check_writable, read_bounded};

/// The team and the run number that the organisers' file names carry.
#[derive(Clone, Debug)]
pub struct Run {
    /// The team's name.
    pub team: String,
    /// Which of the team's systems this is, from 1.
    pub number: u32,
}

/// A submission that could not be exported.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ExportError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} exists with other contents, so nothing was written; move it away or choose another folder", .0.display())]
    WouldOverwrite(PathBuf),
    #[error(transparent)]
    Score(#[from] ScoreError),
    #[error(
        "{0} had its own tokenisation, which is not stored, and with the gold words it would get another score; use the files that it came from"
    )]
    WouldChangeScore(String),
}

/// Writes one CoNLL-U file for each text and attempted task, all or none, and returns their paths.
///
/// They are named `task_subtask_docName_teamName_systemID_modality.conllu`, and have `_` in the other
/// task's column, as the organisers ask. A parse is named `parsing_docName_teamName_systemID.conllu`. A folder can hold only one run, so each of several `seeds`
/// gets a folder of its name within `out`.
pub fn export(
    seeds: &[&Submission],
    dataset: &Dataset,
    run: &Run,
    out: &Path,
) -> Result<Vec<PathBuf>, ExportError> {
    check_name(&run.team)?;
    check_writable(out)?;
    let mut files = Vec::new();
    let mut folders = Vec::new();
    for submission in seeds {
        let folder = if seeds.len() > 1 { out.join(&submission.name) } else { out.to_owned() };
        files.extend(contents(submission, dataset, run, &folder)?);
        folders.push(folder);
    }
    for folder in &folders {
        fs::create_dir_all(folder).at(folder)?;
    }
    let mut claimed = Vec::new();
    for (path, contents) in &files {
        // Nothing in CoNLL-U tells an earlier export from a corrected one, so only equal files are ours.
        let is_equal = move |path: &Path| {
            read_bounded(path, contents.len() as u64).is_ok_and(|old| old == contents.as_bytes())
        };
        if path.metadata().is_ok_and(|old| old.len() > 0) && !is_equal(path) {
            return Err(ExportError::WouldOverwrite(path.clone()));
        }
        claimed.push(Destination::claim(path, "this export", is_equal)?);
    }
    let contents = files.iter().map(|(_, contents)| contents.as_bytes());
    Destination::write_all(&Vec::from_iter(claimed.iter().zip(contents)))?;
    Ok(files.iter().map(|(path, _)| path.clone()).collect())
}

/// The path and the text of each of one run's files.
fn contents(
    submission: &Submission,
    dataset: &Dataset,
    run: &Run,
    out: &Path,
) -> Result<Vec<(PathBuf, String)>, ExportError> {
    let team_and_number = format!("{}_{}", run.team.replace('_', "-"), run.number);
    let suffix = format!("{team_and_number}_{}.conllu", submission.record.modality);
    let parses = submission.parses()?;
    let mut files = Vec::new();
    for split in &dataset.manifest.splits {
        for text in split.texts.iter().filter(|text| submission.record.has_text(&text.name)) {
            if let Some(conllu) = parses.conllu(&text.name) {
                let path = out.join(format!("parsing_{}_{team_and_number}.conllu", text.name));
                files.push((path, conllu.to_owned()));
            }
            let blind = dataset.blind(text)?;
            let predictions = submission.predictions(0, &blind.blind())?;
            let labelled = predictions.fill_in(&blind);
            let extra_words = submission.record.extra_words(&text.name);
            let has_own_words = extra_words.is_some()
                || predictions.0.iter().flatten().any(Hypothesis::is_unaligned);
            if has_own_words {
                let gold = dataset.gold(text)?;
                let scoring = &dataset.manifest.scoring;
                if predictions.score(&gold, extra_words, scoring)?
                    != evaluate_with(&gold, &labelled, scoring)?.scores
                {
                    return Err(ExportError::WouldChangeScore(submission.name.clone()));
                }
            }
            for task in
                dataset.manifest.tasks.iter().copied().filter(|&task| labelled.has_labels(task))
            {
                let one_task = labelled.only(&[task]);
                let path = out.join(format!("{task}_{}_{}_{suffix}", split.name, text.name));
                let contents = one_task.to_string();
                files.push((path, contents));
            }
        }
    }
    Ok(files)
}
