//! Scores a folder of CoNLL-U, whatever its files are called and however the texts are spread over them.

use std::collections::BTreeMap;
use std::path::Path;

use super::pairing::divide;
use super::surface::Surface;
use super::{ScoreError, Scorecard, evaluate_with};
use crate::corpus::{Document, Task};
use crate::dataset::Scoring;
use crate::storage::{Found, for_each_input};

/// A system's files, sorted into texts and scored.
#[derive(Debug, Default)]
pub struct ScoredFiles {
    /// The counts.
    pub scorecard: Scorecard,
    /// For each text, the part of a file that holds each task's labels.
    pub parts: BTreeMap<String, BTreeMap<Task, Document>>,
    /// For each text that has the scores of a parser, the part of a file that holds its trees.
    pub parses: BTreeMap<String, Document>,
}

/// Scores a folder, an archive, or one file or stdin, against named gold texts, pairing them by content.
///
/// `note` gets what a user should know about the files, a line at a time.
pub fn score_files(
    path: &Path,
    gold: &[(&str, Document)],
    scoring: &Scoring,
    mut note: impl FnMut(String),
) -> Result<ScoredFiles, ScoreError> {
    let surfaces: Vec<_> = gold.iter().map(|(_, document)| Surface::of(document)).collect();
    let mut scored = ScoredFiles::default();
    for_each_input(path, |input, found| {
        let name = input.name().to_owned();
        let (document, quirks) = match Document::read(&name, input) {
            Err(error) if found == Found::InBundle && error.is_other_kind_of_file() => {
                note(format!("skipped as not CoNLL-U: {error}"));
                return Ok(());
            }
            read => read?,
        };
        if !quirks.is_empty() {
            note(format!("{}: {quirks}", document.name()));
        }
        scored.add(&document, gold, &surfaces, scoring, &mut note)
    })?;
    if scored.parts.is_empty() {
        Err(ScoreError::NothingFound(path.to_owned()))
    } else {
        Ok(scored)
    }
}

/// As [`score_files`], for one document that holds one or more of the texts.
pub fn score_document(
    document: &Document,
    gold: &[(&str, Document)],
    scoring: &Scoring,
    note: impl FnMut(String),
) -> Result<ScoredFiles, ScoreError> {
    let surfaces: Vec<_> = gold.iter().map(|(_, document)| Surface::of(document)).collect();
    let mut scored = ScoredFiles::default();
    scored.add(document, gold, &surfaces, scoring, note)?;
    Ok(scored)
}

impl ScoredFiles {
    fn add(
        &mut self,
        document: &Document,
        gold: &[(&str, Document)],
        surfaces: &[Surface],
        scoring: &Scoring,
        mut note: impl FnMut(String),
    ) -> Result<(), ScoreError> {
        for (index, part) in divide(document, surfaces) {
            let (text, gold) = &gold[index];
            // What the manifest does not score is no fault of the files.
            let tasks: Vec<_> =
                Task::ALL.into_iter().filter(|&task| gold.has_labels(task)).collect();
            let part = scoring.without_labels_beyond(&tasks, part);
            let evaluation = evaluate_with(gold, &part, scoring)?;
            for line in &evaluation.notes {
                note(format!("{} ({text}): {line}", part.name()));
            }
            let parts = self.parts.entry(text.to_string()).or_default();
            for task in evaluation.scores.keys().filter_map(|metric| metric.task()) {
                let first = parts.entry(task).or_insert_with(|| part.clone());
                if !first.labels(task).eq(part.labels(task)) {
                    return Err(ScoreError::TwoRuns {
                        first: first.name().to_owned(),
                        second: part.name().to_owned(),
                        task,
                        text: text.to_string(),
                    });
                }
            }
            let is_parse = evaluation.scores_trees();
            let scores = self.scorecard.0.entry(text.to_string()).or_default();
            // MLAS and BLEX depend on a parse's labels, so files with equal trees may still disagree.
            let disagrees = evaluation.scores.iter().any(|(metric, score)| {
                metric.is_of_trees() && scores.get(metric).is_some_and(|earlier| earlier != score)
            });
            if is_parse {
                let first = self.parses.entry(text.to_string()).or_insert_with(|| part.clone());
                if disagrees || !first.has_same_trees(&part) {
                    return Err(ScoreError::TwoParses {
                        first: first.name().to_owned(),
                        second: part.name().to_owned(),
                        text: text.to_string(),
                    });
                }
            }
            scores.extend(evaluation.scores);
        }
        Ok(())
    }
}
