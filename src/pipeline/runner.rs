use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use super::RunError;
use super::recipe_plan::{RecipePlan, blank_history};
use super::scheduler::run_graph;
use super::slurm::{self, Slurm};
use crate::architecture::Goal;
use crate::dataset::{DataError, Dataset};
use crate::plan::{Place, Plan, StepId};
use crate::recipe::Recipe;
use crate::runtime::{DeviceChoice, Worker};
use crate::storage::check_writable;
use crate::submission::{Provenance, Training};

/// Trains and scores recipes on one task.
#[derive(Clone, Copy, Debug)]
pub struct Runner<'a> {
    /// The task's data; its cache also takes the steps' results.
    pub dataset: &'a Dataset,
    /// Where networks run.
    pub device: DeviceChoice,
    /// How many steps run at a time, each on one thread.
    pub jobs: NonZeroUsize,
    /// The cluster that runs the steps, if this machine does not.
    pub slurm: Option<&'a Slurm>,
}

/// A trained model.
#[derive(Clone, Debug)]
pub struct Trained {
    /// Its folder in the cache.
    pub folder: PathBuf,
    /// Its learning curve and validation scores.
    pub training: Training,
    /// What it was trained on.
    pub provenance: Provenance,
}

/// What must be finished before one system's result can be scored.
pub(super) enum Need {
    /// This step of the plan.
    Step(StepId),
    /// The other results at these positions, which are an ensemble's members.
    Results(Vec<usize>),
}

impl Runner<'_> {
    /// Trains a recipe's model. Of the test texts, only the forms are read, for the leak check.
    pub fn train(&self, recipe: &Recipe) -> Result<Trained, RunError> {
        let mut plan = RecipePlan::new(self.dataset);
        let model = plan.reach(recipe, Goal::Model)?.end;
        self.complete(&plan)?;
        let folder = plan.steps().nodes()[model].folder.clone();
        let mut history = blank_history(recipe);
        plan.steps().describe(model, &mut history)?;
        Ok(Trained { folder, training: history.training, provenance: history.provenance })
    }

    /// Runs all steps of a plan.
    pub(super) fn complete(&self, plan: &RecipePlan) -> Result<(), RunError> {
        self.first_of(self.execute(plan, &[], |_| Ok(()))?)
    }

    /// Runs a plan, and calls `finish` with the position of each of `results` once that is ready.
    /// Returns the failures, each of which has stopped only what depends on it.
    pub(super) fn execute(
        &self,
        plan: &RecipePlan,
        results: &[Need],
        finish: impl Fn(usize) -> Result<(), RunError> + Sync,
    ) -> Result<Vec<RunError>, RunError> {
        let steps = plan.steps();
        let worker = self.prepare(steps)?;
        let fetcher = &self.dataset.fetcher;
        let on_cluster =
            |slurm: &Slurm| slurm.run(plan, self.device, &fetcher.cache, &fetcher.progress);
        let logs = self.slurm.map(on_cluster).transpose()?;
        // This bar is the first, so it stays at the top while those of the steps come and go.
        let overall = fetcher.progress.bar("all steps");
        let total = steps.nodes().len() as u64;
        let show = |done| overall.set(&format!("{done} of {total}"), done, total);
        let ended = AtomicU64::new(0);
        show(0);
        let complete = |id: StepId| {
            let outcome = match &logs {
                None => steps.run(id, self.dataset, worker.as_ref()),
                Some(logs) => match logs.get(&id).filter(|_| !steps.has_result(id)) {
                    Some(log) => Err(slurm::unfinished(log).into()),
                    None => Ok(()),
                },
            };
            show(ended.fetch_add(1, Ordering::Relaxed) + 1);
            outcome.map_err(|cause| RunError::of_step(&steps.nodes()[id], cause))
        };
        // The scheduler's graph has a node for each result, followed by one for each step. It prefers
        // low indices, so a result is stored before the next long step starts.
        let nodes_of = |steps: &[usize]| steps.iter().map(|step| step + results.len()).collect();
        let finishing = results.iter().map(|need| match need {
            Need::Step(end) => nodes_of(&[*end]),
            Need::Results(others) => others.clone(),
        });
        let of_steps = steps.nodes().iter().map(|node| nodes_of(&Vec::from_iter(node.needs())));
        let needs: Vec<_> = finishing.chain(of_steps).collect();
        Ok(run_graph(&needs, self.jobs, |node| match node.checked_sub(results.len()) {
            None => finish(node),
            Some(step) => complete(step),
        }))
    }

    /// Fails with the first failure, and reports the others.
    pub(super) fn first_of(&self, failures: Vec<RunError>) -> Result<(), RunError> {
        failures.iter().skip(1).for_each(|failure| self.report(failure));
        failures.into_iter().next().map_or(Ok(()), Err)
    }

    pub(super) fn report(&self, failure: &RunError) {
        self.dataset.fetcher.progress.say(format!("error: {failure}"));
    }

    /// Checks the worker, the folders and the data first, so that a run does not fail after an hour of
    /// training word vectors. Returns the worker if a step needs it.
    fn prepare(&self, plan: &Plan) -> Result<Option<Worker>, RunError> {
        let cache = &self.dataset.fetcher.cache;
        let nodes = plan.nodes().iter().enumerate();
        let pending: Vec<_> =
            nodes.filter(|&(id, _)| !plan.is_done(id)).map(|(_, node)| node).collect();
        // A cluster's GPUs are on its other nodes.
        let device = if self.slurm.is_some() { DeviceChoice::Cpu } else { self.device };
        let wants_worker = matches!(device, DeviceChoice::Cuda(_))
            || pending.iter().any(|node| node.step.place() == Place::Worker);
        let progress = &self.dataset.fetcher.progress;
        let worker = wants_worker.then(|| Worker::find(cache, device, progress)).transpose()?;
        for node in pending {
            check_writable(&node.folder)?;
            // Missing data keeps its own error type, so that `reproduce --quick` can fall back on the sample.
            node.step.check(self.dataset).map_err(|cause| match cause.downcast::<DataError>() {
                Ok(cause) => RunError::Data(*cause),
                Err(cause) => RunError::of_step(node, cause),
            })?;
        }
        Ok(worker)
    }
}
