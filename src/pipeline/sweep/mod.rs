//! Runs the trials of a sweep, and stores each result as it comes.

mod cleanup;
mod trials;

use std::collections::HashSet;
use std::sync::Mutex;

use serde_json::json;

use self::cleanup::Cleanup;
use self::trials::TrialPlan;
use super::runner::Need;
use super::{RunError, Runner};
use crate::dataset::Dataset;
use crate::recipe::Recipe;
use crate::storage::Format;
use crate::submission::{Store, SweepDesign, SweepRecord, Trial};

/// For `--dry-run`: each step on the folds that all settings run on, with its estimated seconds, or
/// `None` if it need not run.
pub fn preview(
    recipe: &Recipe,
    dataset: &Dataset,
    store: Option<&Store>,
) -> Result<Vec<(String, Option<f64>)>, RunError> {
    let folds = 1..=recipe.sweep.screened_folds();
    let (mut trials, recipes) = trials::list(recipe, &recipe.points()?, folds)?;
    let plan = TrialPlan::new(&recipes, dataset)?;
    if let Some(stored) = stored_results(&unstarted(recipe, dataset), store)? {
        plan.fill(&mut trials, &stored);
    }
    let steps = plan.steps();
    let unfinished = trials.iter().zip(&plan.routes).filter(|(trial, _)| trial.result.is_none());
    let needed: HashSet<_> = unfinished.flat_map(|(_, route)| steps.ancestry(route.end)).collect();
    let jobs = steps.nodes().iter().enumerate().map(|(id, node)| {
        let is_to_run = needed.contains(&id) && !steps.is_done(id);
        (node.step.label(), is_to_run.then(|| node.step.seconds(steps)))
    });
    Ok(jobs.collect())
}

/// A sweep under way.
struct Sweep<'a> {
    runner: &'a Runner<'a>,
    store: Option<&'a Store>,
    keeps_models: bool,
    /// What an earlier run of it has stored.
    stored: Option<SweepRecord>,
    /// The trials of the stages that have finished.
    record: SweepRecord,
}

impl Runner<'_> {
    /// Runs every setting on the screened folds, and then the best on the others. Trials that the
    /// store's folder has results for are not run again. A failure is reported, and stops only the
    /// trials that depend on it.
    ///
    /// Of the test texts, only the forms are read, for the leak check.
    pub fn sweep(&self, recipe: &Recipe, store: Option<&Store>) -> Result<SweepRecord, RunError> {
        let points = recipe.points()?;
        let record = unstarted(recipe, self.dataset);
        let SweepDesign { screen, folds, .. } = record.design;
        let screening = trials::list(recipe, &points, 1..=screen)?;
        store.map(|store| store.check_sweep_vacant(&record)).transpose()?;
        let stored = stored_results(&record, store)?;
        let keeps_models = recipe.sweep.keeps_models();
        let mut sweep = Sweep { runner: self, store, keeps_models, stored, record };

        sweep.run_stage(screening)?;
        let winner = sweep.record.standings().first().map(|standing| json!(standing.values));
        let winner = Vec::from_iter(points.into_iter().find(|point| Some(json!(point)) == winner));
        sweep.run_stage(trials::list(recipe, &winner, screen + 1..=folds)?)?;
        if let Some((store, point)) = store.zip(winner.first()) {
            let line = match store.save_sweep(&sweep.record, &recipe.at(point)?.to_toml()?)? {
                Some([results, best]) => format!(
                    "stored {}, and a recipe for the best in {}",
                    results.display(),
                    best.display()
                ),
                None => "the stored results stay, since they have more finished trials".to_owned(),
            };
            self.dataset.fetcher.progress.say(line);
        }
        Ok(sweep.record)
    }
}

impl Sweep<'_> {
    /// Adds some trials to the record, and runs those that have no stored result.
    fn run_stage(
        &mut self,
        (mut trials, recipes): (Vec<Trial>, Vec<Recipe>),
    ) -> Result<(), RunError> {
        let dataset = self.runner.dataset;
        let whole = TrialPlan::new(&recipes, dataset)?;
        self.record.data.extend(whole.data());
        if let Some(stored) = &self.stored {
            whole.fill(&mut trials, stored);
        }
        let mut pending =
            Vec::from_iter((0..trials.len()).filter(|&at| trials[at].result.is_none()));
        if pending.len() < trials.len() {
            let stored = trials.len() - pending.len();
            let line = format!("{stored} of {} trials have stored results", trials.len());
            dataset.fetcher.progress.say(line);
        }
        // Trials with the same word vectors run one after another. If the sweep is then resumed without
        // its cache, few sets of vectors need to be trained again.
        pending.sort_by_cached_key(|&trial| whole.costliest_input(trial));
        drop(whole);

        let plan = TrialPlan::new(pending.iter().map(|&trial| &recipes[trial]), dataset)?;
        let cleanup = if self.keeps_models { Cleanup::default() } else { Cleanup::new(&plan) };
        let progress = Mutex::new((trials, cleanup));
        let needs = Vec::from_iter(plan.routes.iter().map(|route| Need::Step(route.end)));
        let failures = self.runner.execute(&plan.plan, &needs, |index| {
            let result = plan.result(index)?;
            let (trials, cleanup) = &mut *progress.lock().expect("no other trial has panicked");
            trials[pending[index]].result = Some(result);
            if self.store_so_far(trials)? {
                cleanup.finish(&plan, index)?;
            }
            Ok(())
        })?;
        failures.iter().for_each(|failure| self.runner.report(failure));
        let (trials, _) = progress.into_inner().expect("no trial has panicked");
        self.record.trials.extend(trials);
        Ok(())
    }

    /// Stores the finished trials of a stage with those of earlier stages. Returns whether it did.
    fn store_so_far(&self, stage: &[Trial]) -> Result<bool, RunError> {
        let Some(store) = self.store else { return Ok(false) };
        let mut record = self.record.clone();
        // Unfinished trials are left out, because in the file a trial without a result means a failure.
        record.trials.extend(stage.iter().filter(|trial| trial.result.is_some()).cloned());
        Ok(store.save_trials(&record)?)
    }
}

/// The results of an earlier run of this sweep on disk. Built-in results are not resumed from, because
/// a user who runs that sweep wants to check them.
fn stored_results(
    sweep: &SweepRecord,
    store: Option<&Store>,
) -> Result<Option<SweepRecord>, RunError> {
    let stored = store.map(|store| store.own_sweep(&sweep.name)).transpose()?.flatten();
    Ok(stored.filter(|stored| stored.design == sweep.design))
}

/// The record of a sweep that has no trials yet.
fn unstarted(recipe: &Recipe, dataset: &Dataset) -> SweepRecord {
    let axis = |(key, values): (&String, &Vec<toml::Value>)| {
        (key.clone(), values.iter().map(|value| json!(value)).collect())
    };
    let design = SweepDesign {
        manifest: dataset.manifest.name.clone(),
        settings: recipe.settings.to_json(),
        grid: recipe.sweep.grid.iter().map(axis).collect(),
        folds: recipe.sweep.all_folds(),
        screen: recipe.sweep.screened_folds(),
        seeds: trials::seeds(recipe),
    };
    let name = recipe.name.clone();
    SweepRecord { format: Format, name, design, data: Default::default(), trials: Vec::new() }
}
