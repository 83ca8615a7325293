//! Scores a folder of CoNLL-U, whatever its files are called and however the texts are spread over them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::surface::Surface;
use super::{ScoreError, Scorecard, evaluate};
use crate::corpus::{ConlluError, Document, Fault, Task};
use crate::storage::{At, FileError};

/// Scores a folder, or one file, against named gold texts, pairing them by content.
///
/// `note` gets what a user should know about the files, a line at a time.
pub fn score_files(
    path: &Path,
    gold: &[(&str, Document)],
    mut note: impl FnMut(String),
) -> Result<Scorecard, ScoreError> {
    let surfaces: Vec<_> = gold.iter().map(|(_, document)| Surface::of(document)).collect();
    let mut scorecard = Scorecard::default();
    let mut runs = BTreeMap::<(usize, Task), Document>::new();
    for file in files_in(path)? {
        let (document, quirks) = match Document::open(&file) {
            Err(error) if file != path && is_something_else(&file, &error) => {
                note(format!("skipped as not CoNLL-U: {error}"));
                continue;
            }
            read => read?,
        };
        if !quirks.is_empty() {
            note(format!("{}: {quirks}", document.name()));
        }
        for (index, part) in divide(&document, &surfaces) {
            let (text, gold) = &gold[index];
            let evaluation = evaluate(gold, &part)?;
            evaluation
                .notes
                .iter()
                .for_each(|line| note(format!("{} ({text}): {line}", part.name())));
            for &task in evaluation.scores.keys() {
                let first = runs.entry((index, task)).or_insert_with(|| part.clone());
                if !first
                    .words()
                    .map(|word| word.label(task))
                    .eq(part.words().map(|word| word.label(task)))
                {
                    let (first, second) = (first.name().to_owned(), part.name().to_owned());
                    return Err(ScoreError::TwoRuns {
                        first,
                        second,
                        task,
                        text: text.to_string(),
                    });
                }
            }
            scorecard.0.entry(text.to_string()).or_default().extend(evaluation.scores);
        }
    }
    if scorecard.0.is_empty() {
        Err(ScoreError::NothingFound(path.to_owned()))
    } else {
        Ok(scorecard)
    }
}

fn files_in(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        let entry = entry.at(path)?;
        // The path itself may be a pipe.
        if entry.file_type().is_file() || (entry.depth() == 0 && !entry.file_type().is_dir()) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// Whether a file that failed to parse is a README or a log, and not a damaged part of the run.
fn is_something_else(file: &Path, error: &ConlluError) -> bool {
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    !extension.starts_with("conll") && !error.after_a_word && !matches!(error.fault, Fault::Io(_))
}

/// Cuts a file into the gold texts that it holds, each with its index.
///
/// From where the file stops matching any text, the rest is paired with the most similar one, so
/// that scoring the two reports their first difference.
fn divide(document: &Document, gold: &[Surface]) -> Vec<(usize, Document)> {
    let surface = Surface::of(document);
    let spans: Vec<_> = surface.sentences().collect();
    let sentences: Vec<_> = document.sentences().collect();
    let (mut parts, mut first) = (Vec::new(), 0);
    while let Some(span) = spans.get(first) {
        let rest = &surface.characters[span.start as usize..];
        let sentences_if_whole = |text: &Surface| {
            let end = span.start as usize + text.characters.len();
            let last = spans.binary_search_by_key(&end, |span| span.end as usize).ok()?;
            rest.starts_with(&text.characters).then_some(last + 1)
        };
        let whole = gold
            .iter()
            .enumerate()
            .filter_map(|(index, text)| Some((sentences_if_whole(text)?, index)));
        let (end, index) =
            whole.max().unwrap_or_else(|| match (most_similar(rest, gold), parts.last()) {
                (Some(index), _) => (spans.len(), index),
                // What follows a text and resembles none is an addition to that text.
                (None, Some(_)) => {
                    let (index, added_to, _) = parts.pop().expect("the list has a last part");
                    first = added_to;
                    (spans.len(), index)
                }
                (None, None) => (spans.len(), 0),
            });
        parts.push((index, first, end));
        first = end;
    }
    parts
        .into_iter()
        .map(|(index, first, end)| (index, document.excerpt(&sentences[first..end])))
        .collect()
}

/// The text that shares most runs of characters with the opening of `characters`, if any does.
fn most_similar(characters: &str, gold: &[Surface]) -> Option<usize> {
    const RUN: usize = 12;
    const OPENING: usize = 2000;
    let opening: HashSet<_> = characters.as_bytes().windows(RUN).take(OPENING).collect();
    let similarity = |text: &Surface| {
        let runs = text.characters.as_bytes().windows(RUN).filter(|run| opening.contains(run));
        let prefix = text.characters.bytes().zip(characters.bytes()).take_while(|(a, b)| a == b);
        runs.collect::<HashSet<_>>().len() + prefix.take(OPENING).count()
    };
    let (best, index) = gold.iter().map(similarity).zip(0..).max()?;
    (best > 0).then_some(index)
}
