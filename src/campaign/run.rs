//! One run of a team, put together from its files.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::sent_file::{LabelledText, SentFile};
use super::{CampaignTask, RunId};
use crate::analysis::Tally;
use crate::dataset::{Manifest, Split};
use crate::score::{Problem, Severity};
use crate::storage::Digest;

/// The files that a team sent under one run's number and modality.
#[derive(Clone, Debug)]
pub struct TeamRun {
    /// Which run it is.
    pub id: RunId,
    /// The archives, folders and loose files that its files came in.
    pub deliveries: BTreeSet<String>,
    /// How many files it has.
    pub files: usize,
    /// Whether it is ranked.
    pub status: Status,
    /// What is wrong with it.
    pub problems: Vec<Problem>,
    /// Its counts on the texts that can be ranked.
    pub tally: Tally,
    /// The digest of its labels, by task and text.
    pub(super) labels: BTreeMap<(CampaignTask, String), Digest>,
}

/// Whether a run is ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// In every task and split that it was sent for.
    Ranked,
    /// In some of them. An error keeps it out of others.
    PartlyRanked,
    /// In none.
    NotRanked,
    /// The organisers have taken it out.
    Excluded,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Ranked => "ranked",
            Self::PartlyRanked => "partly ranked",
            Self::NotRanked => "not ranked",
            Self::Excluded => "excluded",
        })
    }
}

impl TeamRun {
    pub(super) fn of(id: RunId, files: &[SentFile], manifest: &Manifest) -> Self {
        let mut run = Self {
            deliveries: files.iter().map(|file| file.delivery.path.clone()).collect(),
            files: files.len(),
            status: Status::NotRanked,
            problems: files.iter().flat_map(|file| file.problems.clone()).collect(),
            tally: Tally::empty(id.name()),
            labels: BTreeMap::new(),
            id,
        };
        run.take_labels(files);
        let tasks = run.tasks();
        let mut is_ranked_somewhere = false;
        for split in &manifest.splits {
            for &task in &tasks {
                is_ranked_somewhere |= run.check_complete(split, task);
            }
        }
        let has_errors = run.problems.iter().any(|problem| problem.severity == Severity::Error);
        if is_ranked_somewhere {
            run.status = if has_errors { Status::PartlyRanked } else { Status::Ranked };
        }
        run
    }

    /// Whether it is in some leaderboard.
    pub fn is_ranked(&self) -> bool {
        matches!(self.status, Status::Ranked | Status::PartlyRanked)
    }

    /// The tasks in which it has usable labels.
    pub fn tasks(&self) -> BTreeSet<CampaignTask> {
        self.labels.keys().map(|&(task, _)| task).collect()
    }

    pub(super) fn equals_gold(&self, task: CampaignTask, text: &str) -> bool {
        let score = self.tally.scorecard.text(text, task.main_metric());
        score.is_some_and(|score| score.percent() == 100.0)
    }

    pub(super) fn labels_equal_to_gold(&self) -> impl Iterator<Item = &Digest> {
        let equal = self.labels.iter().filter(|((task, text), _)| self.equals_gold(*task, text));
        equal.map(|(_, labels)| labels)
    }

    /// Adds a problem of the run as a whole.
    pub(super) fn add_problem(&mut self, severity: Severity, message: String) {
        self.problems.push(Problem { severity, file: self.id.full_name(), line: None, message });
    }

    /// Takes each text's labels from the file that has them. If two files disagree, neither is
    /// taken, since only the team knows which it meant.
    fn take_labels(&mut self, files: &[SentFile]) {
        let mut sources = BTreeMap::<_, Vec<(&str, &LabelledText)>>::new();
        for file in files {
            for text in &file.texts {
                sources.entry((text.task, &text.name)).or_default().push((&file.path, text));
            }
        }
        for ((task, name), sources) in sources {
            let (first_file, first) = sources[0];
            if let Some((other_file, _)) = sources.iter().find(|(_, it)| it.labels != first.labels)
            {
                let message = format!(
                    "{first_file} and {other_file} have different {task} labels for {name}; keep one of them"
                );
                self.add_problem(Severity::Error, message);
                continue;
            }
            self.labels.insert((task, name.clone()), first.labels.clone());
            if let Some(tally) = &first.tally {
                self.tally.add(tally);
            }
        }
    }

    /// Whether it has every text of a split. A team may leave out a whole split, but a mean over
    /// some of a split's texts would not compare with the others'.
    fn check_complete(&mut self, split: &Split, task: CampaignTask) -> bool {
        let names = split.texts.iter().map(|text| text.name.clone());
        let missing =
            Vec::from_iter(names.filter(|name| !self.labels.contains_key(&(task, name.clone()))));
        if missing.is_empty() {
            return true;
        }
        let is_left_out = missing.len() == split.texts.len();
        let severity = if is_left_out { Severity::Warning } else { Severity::Error };
        let message = format!(
            "no usable {task} file for {}, so there is no {task} rank in {}",
            missing.join(", "),
            split.title
        );
        self.add_problem(severity, message);
        false
    }
}
