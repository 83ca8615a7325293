//! Judges the lemma, tag and features of each aligned word, and explains the commonest pitfalls.

use super::conventions::Recoverable;
use crate::corpus::{BLANK, ByTask, Document, Task, Upos, Word};
use crate::dataset::Scoring;

/// The labels of a system's file against the gold's, one aligned word after another.
pub(super) struct LabelComparison<'a> {
    scoring: &'a Scoring,
    is_judged: ByTask<bool>,
    /// How many words are aligned.
    pub(super) aligned: u64,
    /// How many of them have the right label in each task.
    pub(super) correct: ByTask<u64>,
    /// The first word whose tag is none of UD's, and how many such words there are.
    unknown_tags: Option<(Word<'a>, u64)>,
    /// The line of the first lemma that is right only after Unicode normalisation.
    pub(super) renormalised_line: Option<u32>,
    recoverable: Recoverable,
}

impl<'a> LabelComparison<'a> {
    pub(super) fn new(scoring: &'a Scoring) -> Self {
        Self {
            scoring,
            // MLAS and BLEX depend on labels that may have no score of their own.
            is_judged: ByTask::from_fn(|task| {
                scoring.scores_trees() || scoring.tasks().contains(&task)
            }),
            aligned: 0,
            correct: ByTask::default(),
            unknown_tags: None,
            renormalised_line: None,
            recoverable: Recoverable::default(),
        }
    }

    /// Counts a pair of aligned words, and returns which of the system's labels are right.
    #[inline]
    pub(super) fn judge(&mut self, gold: Word<'a>, given: Word<'a>) -> ByTask<bool> {
        let is_right = if gold.labels == given.labels {
            ByTask::from_fn(|_| true)
        } else {
            self.judge_unequal(gold, given)
        };
        self.aligned += 1;
        is_right.iter().for_each(|(task, &is_right)| self.correct[task] += u64::from(is_right));
        is_right
    }

    fn judge_unequal(&mut self, gold: Word<'a>, given: Word<'a>) -> ByTask<bool> {
        let is_right = ByTask::from_fn(|task| {
            self.is_judged[task] && self.scoring.accepts(task, gold.label(task), given.label(task))
        });
        if !is_right[Task::Pos] && given.upos() != BLANK && Upos::from_name(given.upos()).is_none()
        {
            self.unknown_tags.get_or_insert((given, 0)).1 += 1;
        }
        if !is_right[Task::Lemma] {
            self.recoverable.record(gold.lemma(), given.lemma());
        } else if gold.lemma() != given.lemma() && gold.lemma() != BLANK {
            self.renormalised_line.get_or_insert(given.line);
        }
        is_right
    }

    /// Whether only one of the files has the tags of Universal Dependencies.
    pub(super) fn tagsets_differ(&self, gold: &Document, system: &Document) -> bool {
        // Files that agree on most tags share a tagset, which spares them two more passes.
        2 * self.correct[Task::Pos] < self.aligned
            && gold.has_labels(Task::Pos)
            && system.has_labels(Task::Pos)
            && gold.has_other_tagset() != system.has_other_tagset()
    }

    /// What a user should know about the tags and the lemmas.
    pub(super) fn notes(&self, gold: &Document, tagsets_differ: bool) -> Vec<String> {
        let mut notes = Vec::new();
        if tagsets_differ {
            let whose = if gold.has_other_tagset() { "gold's" } else { "system's" };
            notes.push(format!("the {whose} tags are of another tagset than Universal Dependencies, so only lemmas have a meaningful score"));
        } else if let Some((word, count)) = self.unknown_tags {
            let upos = word.upos();
            let line = word.line;
            notes.push(format!("{upos:?} (line {line}) is no Universal Dependencies tag; words that are wrong for such tags: {count}"));
        }
        notes.extend(self.recoverable.note(gold.words().len() as u64));
        notes
    }
}
