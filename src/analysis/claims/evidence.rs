//! The data and the stored runs that claims are checked against. Labels are read only for the runs
//! that a claim needs, and kept only where it is about single words.

use std::cell::{Cell, OnceCell};

use serde_json::Value;

use super::finding::Lacking;
use crate::analysis::seeds::experiment;
use crate::analysis::{Output, Tally, TestSet, TrainingForms};
use crate::corpus::Sentence;
use crate::dataset::{DataError, Manifest};
use crate::score::Scorecard;
use crate::storage::Digest;
use crate::submission::{Record, ScoringError, Store, Submission};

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

    pub(super) fn data(&self) -> Result<&Data<'a>, Lacking> {
        self.data.as_ref().ok_or_else(|| Lacking::because("needs the task's data"))
    }

    /// A run's labels, which stay in memory for the next claim about its words.
    pub(super) fn kept_output<'r>(&self, run: &'r Run) -> Result<&'r Output, Lacking> {
        if let Some(output) = run.output.get() {
            return Ok(output);
        }
        let output = self.output(run)?;
        Ok(run.output.get_or_init(|| output))
    }

    fn output(&self, run: &Run) -> Result<Output, Lacking> {
        Ok(Output::of_submission(run.submission.clone(), self.data()?.test)?)
    }

    pub(super) fn tally<'r>(&self, run: &'r Run) -> Result<&'r Tally, Lacking> {
        if let Some(tally) = run.tally.get() {
            return Ok(tally);
        }
        let tally = Tally::of(&self.output(run)?, self.data()?.test);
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
        let texts: Vec<_> = self.data()?.test.gold.iter().map(|(_, gold)| gold.blind()).collect();
        let digest = Digest::of_json(&run.submission.predictions_for(0, &texts)?);
        Ok(run.digest.get_or_init(|| digest))
    }
}
