//! Decides whether a step's result can be reused, and makes it if not.

use std::fs;
use std::path::Path;
use std::time::Instant;

use super::receipt::{self, Digests, Receipt, STARTED};
use super::{Place, Plan, Site, StepError, StepId};
use crate::dataset::Dataset;
use crate::progress::Bar;
use crate::runtime::Backend;
use crate::runtime::{AssignedWorker, Worker};
use crate::storage::{At, Digest, FileError, Lock, checkpoint, read_json, write_json};
use crate::submission::StepRecord;

/// What a step's folder holds.
enum State {
    /// A finished, verified result, with the digest of its files.
    Valid(Digest),
    /// A finished result that cannot be trusted, and why.
    Stale(String),
    /// No finished result, or one that cannot be verified until its inputs are finished.
    Pending,
}

impl Plan {
    /// Whether a step's result would be reused.
    pub fn is_done(&self, id: StepId) -> bool {
        self.nodes()[id].step.place() != Place::Outside && self.has_result(id)
    }

    /// Whether a step has a valid result of its current inputs. Unlike [`is_done`](Self::is_done), this
    /// is also true of an outside command, whose result is never reused.
    pub fn has_result(&self, id: StepId) -> bool {
        matches!(self.state(id), State::Valid(_))
    }

    /// Removes an outside command's earlier result, so that it is not taken for that of the next run.
    pub fn forget(&self, id: StepId) -> Result<(), FileError> {
        let node = &self.nodes()[id];
        if node.step.place() == Place::Outside { clear(&node.folder) } else { Ok(()) }
    }

    /// Removes a step's result from the cache. No step of this plan may need it afterwards.
    pub fn delete(&self, id: StepId) -> Result<(), FileError> {
        let folder = &self.nodes()[id].folder;
        let _lock = Lock::acquire(folder, || ())?;
        clear(folder)
    }

    /// Runs a step, unless its result is in the cache. Its inputs must be done.
    pub(crate) fn run(
        &self,
        id: StepId,
        dataset: &Dataset,
        worker: Option<&Worker>,
    ) -> Result<(), StepError> {
        let node = &self.nodes()[id];
        let folder = &node.folder;
        let bar = &dataset.fetcher.progress.bar(&node.step.label());
        let lock =
            &Lock::acquire(folder, || bar.say("waiting for another run that is doing this step"))?;
        self.forget(id)?;
        match self.state(id) {
            State::Valid(_) => {
                bar.report("reused");
                return Ok(());
            }
            State::Stale(reason) => {
                bar.say(&format!("making it again, since {reason}"));
                clear(folder)?;
            }
            State::Pending => {}
        }
        let inputs = self.input_digests(id).ok_or("an input has changed; run the command again")?;
        start(folder, &inputs, bar)?;

        let assigned =
            worker.filter(|_| node.step.place() == Place::Worker).map(Worker::assign_device);
        let worker = assigned.as_ref();
        let started = Instant::now();
        let site = Site { folder, inputs: self.input_folders(id), dataset, bar, worker, lock };
        let measured = node.step.run(&site)?;
        let record = StepRecord {
            revision: Some(node.key.revision).filter(|&revision| revision > 1),
            commit: worker.map_or(crate::COMMIT, AssignedWorker::commit).to_owned(),
            device: match node.step.place() {
                Place::Outside => "unknown".to_owned(),
                Place::Harness | Place::Worker => {
                    worker.map_or(Backend::Cpu, AssignedWorker::backend).to_string()
                }
            },
            words: measured.words,
            peak_bytes: measured.peak_bytes,
            ..StepRecord::of(
                node.key.kind,
                measured.seconds.unwrap_or(started.elapsed().as_secs_f64()),
            )
        };
        bar.report(&format!("done in {:.0} s", record.seconds));
        finish(folder, record, inputs)?;
        Ok(())
    }

    fn state(&self, id: StepId) -> State {
        let node = &self.nodes()[id];
        if let Some(digest) = node.result.get() {
            return State::Valid(digest.clone());
        }
        let inputs = node.folder.join(receipt::FILE).exists().then(|| self.input_digests(id));
        match inputs.flatten().map(|inputs| Receipt::verify(&node.folder, &inputs)) {
            Some(Ok(digest)) if node.step.place() == Place::Outside => State::Valid(digest),
            Some(Ok(digest)) => State::Valid(node.result.get_or_init(|| digest).clone()),
            Some(Err(reason)) => State::Stale(reason),
            None => State::Pending,
        }
    }

    /// The digests of the results that a step reads, if all of them are valid.
    fn input_digests(&self, id: StepId) -> Option<Digests> {
        let digest = |&(name, input): &(&str, StepId)| match self.state(input) {
            State::Valid(digest) => Some((name.to_owned(), digest)),
            State::Stale(_) | State::Pending => None,
        };
        self.nodes()[id].inputs.iter().map(digest).collect()
    }
}

/// Prepares a step's folder. A checkpoint is kept only if it is undamaged and was made from these inputs.
fn start(folder: &Path, inputs: &Digests, bar: &Bar) -> Result<(), FileError> {
    let started = &folder.join(STARTED);
    if started.exists() && read_json::<Digests>(started).ok().as_ref() != Some(inputs) {
        bar.say("starting afresh, since its inputs have changed");
        clear(folder)?;
    }
    fs::create_dir_all(folder).at(folder)?;
    for file in checkpoint::all_in(folder)?.iter().filter(|file| !checkpoint::is_whole(file)) {
        bar.say("starting afresh, since its checkpoint is damaged");
        checkpoint::remove(file)?;
    }
    write_json(started, inputs)
}

fn finish(folder: &Path, record: StepRecord, inputs: Digests) -> Result<(), FileError> {
    Receipt::issue(folder, record, inputs)?;
    // Checkpoints are deleted only now, so that a kill at any moment loses no epoch.
    checkpoint::all_in(folder)?.iter().try_for_each(|file| checkpoint::remove(file))?;
    fs::remove_file(folder.join(STARTED)).at(folder)
}

fn clear(folder: &Path) -> Result<(), FileError> {
    if folder.exists() { fs::remove_dir_all(folder).at(folder) } else { Ok(()) }
}
