use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;

use serde::Deserialize;

use super::members::{self, Member};
use super::outcome::Outcome;
use super::plan::{Action, Goal, Plan};
use super::protocol::PREDICTIONS;
use super::schedule::run_graph;
use super::slurm::{self, Slurm};
use super::step::training_in;
use super::worker::Worker;
use super::{DeviceChoice, RunError};
use crate::recipe::{Architecture, EnsembleSettings, Recipe, Settings};
use crate::storage::read_json;
use crate::submission::{Record, Store, Training};
use crate::task::Dataset;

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

/// Where a recipe's predictions come from.
pub(super) enum Source<'a> {
    /// This step of the plan.
    Step(usize),
    Members(&'a EnsembleSettings, Vec<Member>),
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

    /// Trains each recipe, labels the test texts and scores them. Returns a record for each recipe.
    ///
    /// With a store, each submission is saved as soon as it is scored, and an ensemble's members
    /// that are not among the recipes are read from it.
    pub fn reproduce(
        &self,
        recipes: &[Recipe],
        store: Option<&Store>,
    ) -> Result<Vec<Record>, RunError> {
        for recipe in recipes {
            if recipes.iter().any(|other| other.name == recipe.name && other != recipe) {
                return Err(RunError::SameName(recipe.name.clone()));
            }
            store.map(|store| store.check_vacant(&recipe.name, &is_run_of(recipe))).transpose()?;
        }
        let mut plan = Plan::new(self.dataset);
        let (texts, mut sources) = (plan.test_texts()?, Vec::new());
        for recipe in recipes {
            sources.push(match &recipe.settings.architecture {
                Architecture::Ensemble { ensemble } => {
                    Source::Members(ensemble, members::find(recipe, recipes, store, &texts)?)
                }
                _ => Source::Step(plan.reach(recipe, Goal::Test)?),
            });
        }

        let outcomes: Vec<OnceLock<Outcome>> = recipes.iter().map(|_| OnceLock::new()).collect();
        let failures = self.execute(&plan, &sources, |index| {
            let recipe = &recipes[index];
            let score = |draws| Outcome::score(recipe, self.dataset, &texts, draws);
            let outcome = match &sources[index] {
                Source::Step(end) => {
                    let mut outcome =
                        score(read_json(&plan.steps[*end].folder.join(PREDICTIONS))?)?;
                    describe(&mut outcome.record, &plan, *end)?;
                    outcome
                }
                Source::Members(settings, members) => {
                    let finished = members.iter().map(|member| match member {
                        Member::Running(index) => outcomes[*index].get().expect("it was needed"),
                        Member::Stored(outcome) => outcome,
                    });
                    members::combine(settings, &finished.collect::<Vec<_>>(), &texts, score)?
                }
            };
            if let Some(store) = store {
                let Outcome { name, record, draws } = &outcome;
                let folder = store.save(name, record, &texts, draws, &is_run_of(recipe))?;
                self.dataset.fetcher.progress.say(format!("stored {}", folder.display()));
            }
            outcomes[index].get_or_init(|| outcome);
            Ok(())
        })?;
        self.first_of(failures)?;
        Ok(outcomes.into_iter().filter_map(|outcome| Some(outcome.into_inner()?.record)).collect())
    }

    /// Runs a plan, and calls `finish` with the position of each of `sources` once that is ready.
    /// Returns the failures, each of which has stopped only what depends on it.
    pub(super) fn execute(
        &self,
        plan: &Plan,
        sources: &[Source],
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
        let nodes_of = |steps: &[usize]| steps.iter().map(|step| step + sources.len()).collect();
        let finishing = sources.iter().map(|source| match source {
            Source::Step(end) => nodes_of(&[*end]),
            Source::Members(_, members) => members.iter().filter_map(Member::running).collect(),
        });
        let needs: Vec<_> =
            finishing.chain(plan.steps.iter().map(|step| nodes_of(&step.needs))).collect();
        Ok(run_graph(&needs, self.jobs, |node| match node.checked_sub(sources.len()) {
            None => finish(node),
            Some(step) => complete(step),
        }))
    }

    /// Fails with the first failure, and reports the others.
    fn first_of(&self, failures: Vec<RunError>) -> Result<(), RunError> {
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
        if pending().any(|step| matches!(step.action, Action::Corpus(_))) {
            self.dataset.fetch_raw()?;
        }
        Ok(worker)
    }
}

/// Adds to a record the training, the data and the steps that led to the step `end`.
fn describe(record: &mut Record, plan: &Plan, end: usize) -> Result<(), RunError> {
    for step in plan.ancestry(end).into_iter().map(|step| &plan.steps[step]) {
        if let Action::Train(_, set) = &step.action {
            record.training = training_in(&step.folder)?;
            record.provenance.removed = set.removed.clone();
        }
        record.provenance.data.extend(step.data.clone());
        record.provenance.steps.push(step.record()?);
    }
    Ok(())
}

/// Settings are compared as values, so a key that was added since, with a default, is no difference.
fn is_run_of(recipe: &Recipe) -> impl Fn(&Record) -> bool {
    |stored| {
        Settings::deserialize(&stored.provenance.settings)
            .is_ok_and(|stored| stored == recipe.settings)
    }
}
