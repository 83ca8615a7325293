//! Checks and scores one file of a team.

use super::inbox::{Arrival, Delivery};
use super::naming::Naming;
use super::{CampaignTask, RunId};
use crate::analysis::{Output, Tally, TestSet};
use crate::corpus::{Document, Salvage};
use crate::dataset::{Manifest, Scoring};
use crate::score::{Problem, Severity, Strictness, Validator};
use crate::storage::{Bounded, Digest};

/// A file may hold this much for each word of the whole test set, some ten times a line of a
/// treebank. Parsing and comparing a far larger one would take gigabytes.
const MAX_BYTES_PER_WORD: u64 = 1 << 10;

/// The limit for a small test set.
const LEAST_MAX_BYTES: u64 = 16 << 20;

/// What is kept of a file once it is read: a few kilobytes, so that an inbox of any size fits in memory.
pub(super) struct SentFile {
    pub(super) delivery: Delivery,
    /// Its path within the inbox.
    pub(super) path: String,
    /// The run that its name gives.
    pub(super) run: Option<RunId>,
    pub(super) problems: Vec<Problem>,
    /// The texts in it that can be ranked.
    pub(super) texts: Vec<LabelledText>,
}

/// One test text as a file annotates it in one task.
pub(super) struct LabelledText {
    /// The text's name.
    pub(super) name: String,
    pub(super) task: CampaignTask,
    /// The digest of its labels or trees.
    pub(super) labels: Digest,
    /// Its counts, unless there is no gold to count against.
    pub(super) tally: Option<Tally>,
}

impl SentFile {
    pub(super) fn add_problem(&mut self, severity: Severity, message: String) {
        self.problems.push(Problem { severity, file: self.path.clone(), line: None, message });
    }

    fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }
}

/// Reads the files of one campaign.
pub(super) struct FileReader<'a> {
    scoring: &'a Scoring,
    naming: Naming<'a>,
    validator: Validator<'a>,
    max_file_bytes: u64,
    /// The gold. A participant has none.
    test_set: Option<&'a TestSet<'a>>,
}

impl<'a> FileReader<'a> {
    pub(super) fn new(
        manifest: &'a Manifest,
        blind: &'a [(&'a str, Document)],
        test_set: Option<&'a TestSet<'a>>,
    ) -> Self {
        let scoring = &manifest.scoring;
        let validator = Validator::new(blind, scoring, Strictness::Ours);
        let words: usize = blind.iter().map(|(_, text)| text.words().len()).sum();
        let max_file_bytes = LEAST_MAX_BYTES.max(words as u64 * MAX_BYTES_PER_WORD);
        Self { scoring, naming: Naming::of(manifest), validator, max_file_bytes, test_set }
    }

    /// Whatever is wrong with the file becomes one of its problems, so that it stops no other.
    pub(super) fn read(&self, Arrival { delivery, path, contents }: Arrival) -> SentFile {
        let (run, task_word) = self.naming.read(&path, &delivery).unzip();
        let mut file = SentFile { delivery, path, run, problems: Vec::new(), texts: Vec::new() };
        let salvage = match contents {
            Ok(input) => {
                Document::salvage_from(&file.path, Bounded::new(input, self.max_file_bytes))
            }
            Err(cause) => {
                file.add_problem(Severity::Error, cause.to_string());
                return file;
            }
        };
        match task_word.map(|word| self.naming.tasks(word.as_deref())) {
            Some(Ok(tasks)) => self.check_and_score(&mut file, salvage, &tasks),
            Some(Err(unknown_task)) => file.add_problem(Severity::Error, unknown_task),
            None if salvage.is_other_kind_of_file() => {
                file.add_problem(Severity::Warning, "skipped as not CoNLL-U".into());
            }
            None => file.add_problem(Severity::Error, self.naming.misnamed(&file.path)),
        }
        file
    }

    /// The problems come from the blind texts alone, so they tell a team nothing about the gold.
    fn check_and_score(&self, file: &mut SentFile, mut salvage: Salvage, tasks: &[CampaignTask]) {
        // Teams often fill in further columns, and a fault there must not cost them this task.
        if !tasks.contains(&CampaignTask::Parsing) && self.scoring.is_parse(&salvage.document) {
            salvage.document = salvage.document.without_trees();
        }
        let checked = self.validator.check(&salvage);
        file.problems = checked.problems;
        if !salvage.faults.is_empty() {
            return;
        }
        for (name, part) in checked.parts {
            let attempted = tasks.iter().filter(|task| task.is_attempted(&part, self.scoring));
            let mut outcomes = Vec::from_iter(attempted.map(|&task| self.score(name, &part, task)));
            if outcomes.is_empty() {
                outcomes.push(Err(tasks[0].main_metric().not_attempted()));
            }
            for outcome in outcomes {
                match outcome {
                    Ok(text) => file.texts.push(text),
                    // The validator has named the cause already, and with its line.
                    Err(_) if file.has_errors() => {}
                    Err(cause) => file.add_problem(Severity::Error, cause),
                }
            }
        }
    }

    fn score(
        &self,
        name: &str,
        part: &Document,
        task: CampaignTask,
    ) -> Result<LabelledText, String> {
        let tally = self.test_set.map(|test_set| count(name, part, task, test_set)).transpose()?;
        Ok(LabelledText { name: name.to_owned(), task, labels: task.digest(part), tally })
    }
}

/// Scores one text in one task alone.
fn count(
    name: &str,
    part: &Document,
    task: CampaignTask,
    test_set: &TestSet,
) -> Result<Tally, String> {
    let scoring = &test_set.dataset.manifest.scoring;
    let output = match task {
        CampaignTask::Labels(task) => Output::of_text(name, &part.only(&[task]), scoring, test_set),
        // Where labels are scored too, the gold's own trees would pass for a tagger's input and get
        // no score. No team was given those trees, so here they must be scored, and flagged.
        CampaignTask::Parsing => {
            let only_trees = Scoring { beside_trees: Some(Vec::new()), ..scoring.clone() };
            Output::of_text(name, part, &only_trees, test_set)
        }
    };
    let output = output.map_err(|error| error.to_string())?;
    if !output.scorecard.attempts(task.main_metric()) {
        return Err(format!(
            "the {task} labels of {name} cannot be scored: they are of another tagset, or the gold has none"
        ));
    }
    Ok(Tally::of(&output, test_set))
}
