//! The data and the stored runs that claims are checked against. Labels are read only for the runs
//! that a claim needs, and kept only where it is about single words.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::num::NonZeroUsize;

use serde_json::Value;

use super::finding::Lacking;
use crate::analysis::seeds::experiment;
use crate::analysis::{Output, Tally, TestSet, TrainingForms};
use crate::corpus::Sentence;
use crate::dataset::{DataError, Manifest};
use crate::parallel;
use crate::score::Scorecard;
use crate::storage::Digest;
use crate::submission::{Record, ScoringError, Store, Submission};

/// How many runs keep their labels, at about 25 MB each. The papers' claims about single words need
/// three seeds of three systems.
const MAX_KEPT: usize = 9;

/// The data and the runs that claims are checked against.
#[derive(Debug)]
pub struct Evidence<'a> {
    pub(super) manifest: &'a Manifest,
    pub(super) store: &'a Store,
    /// The stored runs, and after them the references that some of those hide.
    pub(super) runs: Vec<Run>,
    pub(super) training_digest: Digest,
    gold_digest: Digest,
    data: Option<Data<'a>>,
}

#[derive(Debug)]
pub(super) struct Data<'a> {
    pub(super) test: &'a TestSet<'a>,
    pub(super) training: Vec<Sentence>,
    pub(super) lexicon: TrainingForms,
}

/// A stored run, and what has been worked out from its labels so far.
#[derive(Debug)]
pub(super) struct Run {
    pub(super) submission: Submission,
    /// Its settings, less those that do not make another experiment.
    pub(super) experiment: Value,
    /// Whether it is built into the binary, or a copy of such a run.
    pub(super) is_reference: bool,
    pub(super) is_used: Cell<bool>,
    output: OnceCell<Output>,
    tally: OnceCell<Tally>,
    digest: OnceCell<Digest>,
}

impl Run {
    fn new(submission: Submission, is_reference: bool) -> Self {
        Self {
            experiment: experiment(&submission.record.provenance.settings),
            submission,
            is_reference,
            is_used: Cell::default(),
            output: OnceCell::new(),
            tally: OnceCell::new(),
            digest: OnceCell::new(),
        }
    }

    pub(super) fn record(&self) -> &Record {
        &self.submission.record
    }
}

impl<'a> Evidence<'a> {
    /// Reads the training set, and the records of a store's runs.
    pub fn gather(test: &'a TestSet, store: &'a Store) -> Result<Self, ScoringError> {
        let training: Vec<_> = test.dataset.training()?.into_iter().flatten().collect();
        let data = Data { test, lexicon: TrainingForms::of(&training), training };
        Ok(Self { data: Some(data), ..Self::from_records(&test.dataset.manifest, store)? })
    }

    /// Does without the task's data. That is enough for accuracies and searches, and no other claim.
    pub fn from_records(manifest: &'a Manifest, store: &'a Store) -> Result<Self, ScoringError> {
        let mut runs = Vec::new();
        let mut hidden = Vec::new();
        for run in store.list()? {
            let reference = store.reference(&run.name)?;
            let is_reference = reference.as_ref().is_some_and(|other| other.record == run.record);
            runs.push(Run::new(run, is_reference));
            hidden.extend(reference.filter(|_| !is_reference).map(|run| Run::new(run, true)));
        }
        runs.append(&mut hidden);
        Ok(Self {
            manifest,
            store,
            runs,
            training_digest: manifest.training_digest().map_err(DataError::from)?,
            gold_digest: manifest.gold_digest().map_err(DataError::from)?,
            data: None,
        })
    }

    /// Takes over the counts of runs that have been read for another purpose.
    pub fn reuse<'t>(&self, tallies: impl IntoIterator<Item = &'t Tally>) {
        for tally in tallies {
            let is_its_run = |run: &&Run| tally.record.as_ref() == Some(run.record());
            for run in self.runs.iter().filter(is_its_run) {
                run.tally.get_or_init(|| tally.clone());
            }
        }
    }

    /// Reads runs on all cores, before the claims ask for one after another. All are counted, and the
    /// first few in `by_word` keep their labels. A run that cannot be read fails later, in its claim.
    pub(super) fn read_ahead(&self, counted: &[&Run], by_word: &[&Run]) {
        let Some(Data { test, .. }) = self.data else { return };
        let is_among = |runs: &[&Run], run| runs.iter().any(|&other| std::ptr::eq(other, run));
        let mut unread = Vec::new();
        let mut jobs = Vec::new();
        for run in &self.runs {
            let kept = jobs.iter().filter(|(_, keeps_labels)| *keeps_labels).count();
            let keeps_labels = is_among(by_word, run) && kept < MAX_KEPT;
            if keeps_labels || (is_among(counted, run) && run.tally.get().is_none()) {
                unread.push(run);
                jobs.push((run.submission.clone(), keeps_labels));
            }
        }
        let read = |(submission, keeps_labels): (_, bool)| {
            let n_best = if keeps_labels { NonZeroUsize::MAX } else { NonZeroUsize::MIN };
            let output = Output::of_submission(submission, test, n_best).ok()?;
            Some((Tally::of(&output, test), keeps_labels.then_some(output)))
        };
        for (run, result) in unread.into_iter().zip(parallel::map(jobs, read)) {
            let Some((tally, output)) = result else { continue };
            run.tally.get_or_init(|| tally);
            if let Some(output) = output {
                run.output.get_or_init(|| output);
            }
        }
    }

    pub(super) fn data(&self) -> Result<&Data<'a>, Lacking> {
        self.data.as_ref().ok_or_else(|| Lacking::because("needs the task's data"))
    }

    /// A run's labels. Those of the first few runs stay in memory for the next claim about their words.
    pub(super) fn kept_output<'r>(&self, run: &'r Run) -> Result<Cow<'r, Output>, Lacking> {
        if let Some(output) = run.output.get() {
            return Ok(Cow::Borrowed(output));
        }
        let output = self.output(run, NonZeroUsize::MAX)?;
        let kept = self.runs.iter().filter(|run| run.output.get().is_some()).count();
        Ok(if kept < MAX_KEPT {
            Cow::Borrowed(run.output.get_or_init(|| output))
        } else {
            Cow::Owned(output)
        })
    }

    fn output(&self, run: &Run, n_best: NonZeroUsize) -> Result<Output, Lacking> {
        Ok(Output::of_submission(run.submission.clone(), self.data()?.test, n_best)?)
    }

    pub(super) fn tally<'r>(&self, run: &'r Run) -> Result<&'r Tally, Lacking> {
        if let Some(tally) = run.tally.get() {
            return Ok(tally);
        }
        let tally = Tally::of(&self.output(run, NonZeroUsize::MIN)?, self.data()?.test);
        Ok(run.tally.get_or_init(|| tally))
    }

    /// A run's counts: from its labels where the data is at hand, and else from its record.
    pub(super) fn scorecard<'r>(&self, run: &'r Run) -> Result<&'r Scorecard, Lacking> {
        if self.data.is_none() && run.record().gold == self.gold_digest {
            return Ok(run.record().scorecard());
        }
        Ok(&self.tally(run)?.scorecard)
    }

    /// The digest by which an ensemble's provenance knows this run.
    pub(super) fn digest<'r>(&self, run: &'r Run) -> Result<&'r Digest, Lacking> {
        if let Some(digest) = run.digest.get() {
            return Ok(digest);
        }
        let digest = Digest::of_json(&run.submission.predictions_for(0, &self.data()?.test.forms)?);
        Ok(run.digest.get_or_init(|| digest))
    }
}
