use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::RunError;
use super::graph::run_graph;
use super::plan::{Action, Goal, Plan};
use super::slurm::{self, Slurm};
use super::step::training_in;
use crate::dataset::Dataset;
use crate::recipe::Recipe;
use crate::runtime::Worker;
use crate::runtime::{DeviceChoice, OnnxRuntime};
use crate::submission::Training;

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
    /// The course of its training.
    pub training: Training,
}

/// What one result of a run waits for.
pub(super) enum Need {
    /// This step of the plan.
    Step(usize),
    /// The results at these positions.
    Results(Vec<usize>),
}

impl Runner<'_> {
    /// Trains a recipe's model. Of the test texts, only the forms are read, for the leak check.
    pub fn train(&self, recipe: &Recipe) -> Result<Trained, RunError> {
        let mut plan = Plan::new(self.dataset);
        let model = plan.reach(recipe, Goal::Model)?;
        self.first_of(self.execute(&plan, &[], |_| Ok(()))?)?;
        let folder = plan.steps[model].folder.clone();
        Ok(Trained { training: training_in(&folder)?, folder })
    }

    /// Runs a plan, and calls `finish` with the position of each of `results` once that is ready.
    /// Returns the failures, each of which has stopped only what depends on it.
    pub(super) fn execute(
        &self,
        plan: &Plan,
        results: &[Need],
        finish: impl Fn(usize) -> Result<(), RunError> + Sync,
    ) -> Result<Vec<RunError>, RunError> {
        let (worker, fetcher) = (self.prepare(plan)?, &self.dataset.fetcher);
        let on_cluster =
            |slurm: &Slurm| slurm.run(plan, self.device, &fetcher.cache, &fetcher.progress);
        let logs = self.slurm.map(on_cluster).transpose()?;
        let complete = |index: usize| {
            let step = &plan.steps[index];
            let outcome = match &logs {
                None => step.run(plan, self.dataset, worker.as_ref()),
                Some(logs) => match logs.get(&index).filter(|_| !step.has_result()) {
                    Some(log) => Err(slurm::unfinished(log).into()),
                    None => Ok(()),
                },
            };
            outcome.map_err(|cause| RunError::Step {
                step: step.action.label(),
                cause: Box::new(cause),
            })
        };
        // The finishing nodes come first, so that a result is stored before the next long step starts.
        let nodes_of = |steps: &[usize]| steps.iter().map(|step| step + results.len()).collect();
        let finishing = results.iter().map(|need| match need {
            Need::Step(end) => nodes_of(&[*end]),
            Need::Results(others) => others.clone(),
        });
        let needs: Vec<_> =
            finishing.chain(plan.steps.iter().map(|step| nodes_of(&step.needs))).collect();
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

    /// Finds what would stop the plan before it spends an hour on vectors.
    fn prepare(&self, plan: &Plan) -> Result<Option<Worker>, RunError> {
        let pending = || plan.steps.iter().filter(|step| !step.is_done());
        // A cluster's GPUs are on its other nodes.
        let device = if self.slurm.is_some() { DeviceChoice::Cpu } else { self.device };
        let wants_worker = matches!(device, DeviceChoice::Cuda(_))
            || pending().any(|step| step.neural_recipe().is_some());
        let worker =
            wants_worker.then(|| Worker::find(&self.dataset.fetcher.cache, device)).transpose()?;
        for step in pending() {
            match step.action {
                Action::Corpus(_) | Action::FoldedCorpus(_) | Action::LemmaList(_) => {
                    step.data
                        .keys()
                        .try_for_each(|source| self.dataset.source(source).map(drop))?;
                }
                Action::Onnx(..) => drop(OnnxRuntime::find(&self.dataset.fetcher.cache)?.load()?),
                _ => {}
            }
        }
        Ok(worker)
    }
}
