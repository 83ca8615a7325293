//! Scores one document against its gold: [`evaluate`].

use std::path::PathBuf;

use super::align::{MAX_MULTIWORD_SPAN, align, common_spans};
use super::conventions::Recoverable;
use super::surface::Surface;
use super::{Counts, Mismatch, TaskScore, TaskScores};
use crate::corpus::{BLANK, ByTask, ConlluError, Document, Task, Upos};
use crate::dataset::Scoring;
use crate::interrupt::checkpoint;
use crate::storage::FileError;

/// Files that cannot be given a score.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ScoreError {
    #[error(transparent)]
    Conllu(#[from] ConlluError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Mismatch(#[from] Box<Mismatch>),
    #[error(
        "{file}:{line}: the gold file has no annotation: every lemma and tag is `_`; the arguments may be swapped (gold comes first), or this is a blind test file"
    )]
    BlindGold { file: String, line: u32 },
    #[error(
        "{file}:{line}: overlapping multiword tokens run on for more than the limit of {MAX_MULTIWORD_SPAN} words; check their ID ranges"
    )]
    SpanTooLong { file: String, line: u32 },
    #[error("{}: nothing was found: no file there holds CoNLL-U; name the folder of the system's output", .0.display())]
    NothingFound(PathBuf),
    #[error(
        "{first} and {second} both hold the {task} labels of {text}, and they differ; keep one run in a folder"
    )]
    TwoRuns { first: String, second: String, task: Task, text: String },
}

/// A system's file measured against the gold file.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// Tokens with equal spans.
    pub tokens: Counts,
    /// Sentences with equal spans.
    pub sentences: Counts,
    /// Aligned words.
    pub words: Counts,
    /// The tasks that were scored.
    pub tasks: &'static [Task],
    /// Aligned words with the right label, in each of them.
    pub labels: ByTask<Counts>,
    /// The score in each task for which both files have labels.
    pub scores: TaskScores,
    /// What a user should know to read the counts rightly, a line each.
    pub notes: Vec<String>,
}

/// Scores a system's file as the scorer of 2020 does, except that Unicode normal forms are equal.
pub fn evaluate(gold: &Document, system: &Document) -> Result<Evaluation, ScoreError> {
    evaluate_with(gold, system, &Scoring::default())
}

/// As [`evaluate`], for the words and the features that count in a task.
pub fn evaluate_with(
    gold: &Document,
    system: &Document,
    scoring: &Scoring,
) -> Result<Evaluation, ScoreError> {
    checkpoint();
    let kept = [gold, system].map(|document| scoring.without_skipped(document));
    let mut evaluation = count(&kept[0], &kept[1], scoring)?;
    // The organisers' scorer still counts a sentence whose words were all skipped.
    let emptied_in_gold = (gold.sentences().count() as u64) - evaluation.sentences.gold;
    let emptied_in_system = (system.sentences().count() as u64) - evaluation.sentences.predicted;
    evaluation.sentences.gold += emptied_in_gold;
    evaluation.sentences.predicted += emptied_in_system;
    evaluation.sentences.correct += emptied_in_gold.min(emptied_in_system);
    Ok(evaluation)
}

fn count(gold: &Document, system: &Document, scoring: &Scoring) -> Result<Evaluation, ScoreError> {
    let tasks = scoring.tasks();
    if !tasks.iter().any(|&task| gold.has_labels(task)) {
        let line = gold.words().next().map_or(1, |word| word.line);
        return Err(ScoreError::BlindGold { file: gold.name().to_owned(), line });
    }
    let gold_surface = Surface::of(gold);
    let system_surface = Surface::of(system);
    if let Some(mismatch) = Mismatch::between(&gold_surface, &system_surface) {
        return Err(mismatch.into());
    }

    let mut aligned = 0;
    let mut correct = ByTask::<u64>::default();
    let mut strays = None;
    let mut renormalised = None;
    let mut recoverable = Recoverable::default();
    align(&gold_surface, &system_surface, |g, s| {
        let right = gold.word(g);
        let given = system.word(s);
        aligned += 1;
        if right.labels == given.labels {
            return correct.values_mut().for_each(|count| *count += 1);
        }
        let is_right = ByTask::from_fn(|task| {
            tasks.contains(&task) && scoring.accepts(task, right.label(task), given.label(task))
        });
        is_right.iter().for_each(|(task, &is_right)| correct[task] += u64::from(is_right));
        if !is_right[Task::Pos] && given.upos() != BLANK && Upos::from_name(given.upos()).is_none()
        {
            strays.get_or_insert((given, 0)).1 += 1;
        }
        if !is_right[Task::Lemma] {
            recoverable.record(right.lemma(), given.lemma());
        } else if right.lemma() != given.lemma() && right.lemma() != BLANK {
            renormalised.get_or_insert(given.line);
        }
    })?;

    let total = gold.words().len() as u64;
    let predicted = system.words().len() as u64;
    let mut notes = Vec::new();
    if gold_surface.beyond_ascii != system_surface.beyond_ascii {
        notes.push("forms are in another Unicode normal form than the gold's; the organisers' scorer would refuse this file".into());
    } else if let Some(line) = renormalised {
        notes.push(format!("lemmas are in another Unicode normal form than the gold's (line {line}); the organisers' scorer would count this file differently"));
    }
    if aligned < total.max(predicted) {
        notes.push(format!(
            "the tokenisation differs: {} of {total} gold words and {} of {predicted} system words did not align; those gold words count as wrong",
            total - aligned,
            predicted - aligned
        ));
    }
    // Files that agree on most tags share a tagset, which spares them two more passes.
    let tagsets_differ = 2 * correct[Task::Pos] < aligned
        && gold.has_labels(Task::Pos)
        && system.has_labels(Task::Pos)
        && gold.has_other_tagset() != system.has_other_tagset();
    if tagsets_differ {
        let whose = if gold.has_other_tagset() { "gold's" } else { "system's" };
        notes.push(format!("the {whose} tags are of another tagset than Universal Dependencies, so only lemmas have a meaningful score"));
    } else if let Some((word, count)) = strays {
        let upos = word.upos();
        let line = word.line;
        notes.push(format!("{upos:?} (line {line}) is no Universal Dependencies tag; words that are wrong for such tags: {count}"));
    }
    notes.extend(recoverable.note(total));

    let mut scores = TaskScores::new();
    for &task in tasks {
        if system.has_labels(task) && gold.has_labels(task) {
            scores.insert(task, TaskScore::new(correct[task], total, predicted, scoring.metric));
        } else if system.has_labels(task) {
            notes.push(format!("the gold file has no {} labels, so {task} has no meaningful score; the arguments may be swapped", task.column()));
        }
    }
    if tagsets_differ {
        scores.remove(&Task::Pos);
    }
    let words = |correct, aligned| Counts { correct, gold: total, predicted, aligned };
    Ok(Evaluation {
        tokens: Counts {
            correct: common_spans(gold_surface.tokens(), system_surface.tokens()),
            gold: gold_surface.tokens().count() as u64,
            predicted: system_surface.tokens().count() as u64,
            aligned: None,
        },
        sentences: Counts {
            correct: common_spans(gold_surface.sentences(), system_surface.sentences()),
            gold: gold.sentences().count() as u64,
            predicted: system.sentences().count() as u64,
            aligned: None,
        },
        words: words(aligned, None),
        tasks,
        labels: correct.map(|_, correct| words(correct, Some(aligned))),
        scores,
        notes,
    })
}
