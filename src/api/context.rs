//! What most functions need: the task, the stored runs, and somewhere to send notes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Result;
use crate::analysis::{family, find_system};
use crate::dataset::{Dataset, Fetcher, Manifest, MetricChoice};
use crate::progress::Progress;
use crate::report::{Results, merge_notes};
use crate::score::Scorecard;
use crate::storage::Cache;
use crate::submission::{Store, Submission};

/// A task and its stored runs.
pub struct Context {
    /// The task.
    pub manifest: Manifest,
    /// The stored runs.
    pub store: Store,
    /// Shows downloads, and warns if a system's name leaves out some of its seeds. It starts silent.
    pub progress: Progress,
    note_sink: Box<dyn Fn(&str) + Send + Sync>,
}

impl Context {
    /// Opens a task, given a built-in name, a manifest's path or a treebank's folder.
    /// `submissions` is the folder of stored runs, with the same default as `--submissions`.
    pub fn open(task: impl AsRef<Path>, submissions: Option<PathBuf>) -> Result<Self> {
        Self::open_with(task, submissions, &MetricChoice::default())
    }

    /// As [`open`](Self::open), for the validation split or for fewer metrics and splits.
    pub fn open_with(
        task: impl AsRef<Path>,
        submissions: Option<PathBuf>,
        choice: &MetricChoice,
    ) -> Result<Self> {
        let mut manifest = Manifest::find(task.as_ref())?;
        // The validation split has stored runs of its own, so it is chosen before they are opened.
        manifest.choose(choice)?;
        let folder = submissions.unwrap_or_else(|| match manifest.name.as_str() {
            Manifest::EVALATIN_2020 => "submissions".into(),
            other => Path::new("submissions").join(other),
        });
        let store = Store::new(folder, &manifest.name);
        Ok(Self { manifest, store, progress: Progress::silent(), note_sink: Box::new(|_| ()) })
    }

    /// Sends notes about the input, such as a missing text, to `sink`. By default they are dropped.
    pub fn with_notes(self, sink: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { note_sink: Box::new(sink), ..self }
    }

    /// The task's data, which is fetched into the cache on first use.
    pub fn dataset(&self) -> Result<Dataset> {
        let fetcher = Fetcher::from_env(Cache::from_env()?, self.progress.clone());
        Ok(Dataset { manifest: self.manifest.clone(), fetcher })
    }

    /// A note for each score that a run lacks, with the reason.
    pub(super) fn gaps(&self, run: &str, scorecard: &Scorecard) -> Vec<String> {
        let gaps = scorecard.gaps(&self.manifest).into_iter();
        gaps.map(|gap| format!("{run}: {gap}")).collect()
    }

    /// The stored runs, and the reference runs that are hidden by a user's run of the same name.
    pub(super) fn stored_with_references(&self) -> Result<Vec<Submission>> {
        let mut runs = self.store.list()?;
        let mut hidden = BTreeSet::new();
        for run in &runs {
            hidden.extend(self.store.hidden_by(run)?.map(|reference| family(&reference.name)));
        }
        let gold = self.manifest.gold_digest()?;
        for system in hidden {
            // A reference run on other gold files is not comparable, and the user cannot redo it.
            let references = find_system(&self.store, &system)?.runs.into_iter();
            runs.extend(references.filter(|run| run.record.gold == gold));
        }
        Ok(runs)
    }

    /// The recorded counts of the stored runs, including the hidden reference runs.
    pub(crate) fn stored_results(&self) -> Result<Results<'_>> {
        let mut runs = self.stored_with_references()?;
        self.rescore_stale(&mut runs)?;
        let runs = runs.into_iter().map(|run| (run.name, run.record));
        Ok(Results::new(&self.manifest, self.manifest.gold_digest()?, runs.collect())?)
    }

    /// Scores anew the runs that were stored before a correction to the gold. Only then is the data
    /// needed. A run that cannot be rescored stays as it is, for [`Results::new`] to refuse.
    pub(super) fn rescore_stale<'a>(
        &self,
        runs: impl IntoIterator<Item = &'a mut Submission>,
    ) -> Result {
        let gold = self.manifest.gold_digest()?;
        let mut notes = Vec::new();
        for run in runs.into_iter().filter(|run| run.record.gold != gold) {
            if run.rescore_record(&self.dataset()?)? {
                notes.push(format!(
                    "{}: scored anew from the stored predictions, because the gold has changed",
                    run.name
                ));
            }
        }
        self.note_all(notes);
        Ok(())
    }

    pub(crate) fn note(&self, line: impl AsRef<str>) {
        (self.note_sink)(line.as_ref());
    }

    /// Sends several notes, after merging those that say the same about different systems or files.
    pub(crate) fn note_all(&self, lines: Vec<String>) {
        merge_notes(&lines).into_iter().for_each(|line| self.note(line));
    }
}
