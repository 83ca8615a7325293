//! Runs the trials of a sweep.

use std::sync::OnceLock;

use serde_json::json;

use super::recipe_plan::RecipePlan;
use super::runner::Need;
use super::{RunError, Runner};
use crate::architecture::{Goal, Route, read_draws, read_training};
use crate::dataset::Dataset;
use crate::plan::Plan;
use crate::recipe::{Point, Recipe};
use crate::storage::Format;
use crate::submission::{Store, SweepDesign, SweepRecord, Trial, TrialResult};
use crate::system::accuracy;

/// Each step of a sweep's screening with its estimated seconds, or none if it is done.
pub fn preview(recipe: &Recipe, dataset: &Dataset) -> Result<Vec<(String, Option<f64>)>, RunError> {
    let trials = trials(recipe, &recipe.points()?, 1..=recipe.sweep.screened_folds())?;
    let mut plan = RecipePlan::new(dataset);
    for (_, recipe) in &trials {
        plan.reach(recipe, Goal::Validation)?;
    }
    let plan = plan.steps();
    let jobs = plan.nodes().iter().enumerate().map(|(id, node)| {
        (node.step.label(), (!plan.is_done(id)).then(|| node.step.seconds(plan)))
    });
    Ok(jobs.collect())
}

impl Runner<'_> {
    /// Runs every setting on the screened folds, and then the best on the others. A failure is
    /// reported, and stops only the trials that depend on it.
    ///
    /// Of the test texts, only the forms are read, for the leak check.
    pub fn sweep(&self, recipe: &Recipe, store: Option<&Store>) -> Result<SweepRecord, RunError> {
        let points = recipe.points()?;
        let design = design(recipe, self.dataset);
        let screening = trials(recipe, &points, 1..=design.screen)?;
        let name = recipe.name.clone();
        let mut record = SweepRecord {
            format: Format,
            name,
            design,
            data: Default::default(),
            trials: Vec::new(),
        };
        store.map(|store| store.check_sweep_vacant(&record)).transpose()?;

        self.run_trials(screening, &mut record)?;
        let winner = record.standings().first().map(|standing| json!(standing.values));
        let winner = Vec::from_iter(points.into_iter().find(|point| Some(json!(point)) == winner));
        let SweepDesign { screen, folds, .. } = record.design;
        self.run_trials(trials(recipe, &winner, screen + 1..=folds)?, &mut record)?;
        if let Some((store, point)) = store.zip(winner.first()) {
            let line = match store.save_sweep(&record, &recipe.at(point)?.to_toml()?)? {
                Some([results, best]) => format!(
                    "stored {}, and a recipe for the best in {}",
                    results.display(),
                    best.display()
                ),
                None => "the stored results stay, since they have more finished trials".to_owned(),
            };
            self.dataset.fetcher.progress.say(line);
        }
        Ok(record)
    }

    fn run_trials(
        &self,
        trials: Vec<(Trial, Recipe)>,
        record: &mut SweepRecord,
    ) -> Result<(), RunError> {
        let (trials, recipes): (Vec<_>, Vec<_>) = trials.into_iter().unzip();
        let mut plan = RecipePlan::new(self.dataset);
        let routes = recipes.iter().map(|recipe| plan.reach(recipe, Goal::Validation));
        let routes = routes.collect::<Result<Vec<_>, _>>()?;
        let results = vec![OnceLock::new(); trials.len()];
        let needs: Vec<_> = routes.iter().map(|route| Need::Step(route.end)).collect();
        let failures = self.execute(&plan, &needs, |index| {
            let result = judge(plan.steps(), &routes[index])?;
            results[index].get_or_init(|| result);
            Ok(())
        })?;
        failures.iter().for_each(|failure| self.report(failure));
        record.data.extend(plan.steps().nodes().iter().flat_map(|node| node.key.data.clone()));
        // Each fold has its own sentences, which follow from the rest.
        record.data.remove("sentences");
        let finished =
            |(trial, result): (_, OnceLock<_>)| Trial { result: result.into_inner(), ..trial };
        record.trials.extend(trials.into_iter().zip(results).map(finished));
        Ok(())
    }
}

fn design(recipe: &Recipe, dataset: &Dataset) -> SweepDesign {
    let axis = |(key, values): (&String, &Vec<toml::Value>)| {
        (key.clone(), values.iter().map(|value| json!(value)).collect())
    };
    SweepDesign {
        manifest: dataset.manifest.name.clone(),
        settings: recipe.settings.to_json(),
        grid: recipe.sweep.grid.iter().map(axis).collect(),
        folds: recipe.sweep.all_folds(),
        screen: recipe.sweep.screened_folds(),
        seeds: seeds(recipe),
    }
}

fn seeds(recipe: &Recipe) -> Vec<u64> {
    match &recipe.sweep.seeds[..] {
        [] => vec![recipe.settings.seed],
        seeds => seeds.iter().copied().map(u64::from).collect(),
    }
}

/// Some settings on some folds, with each seed.
fn trials(
    recipe: &Recipe,
    points: &[Point],
    folds: impl Iterator<Item = usize>,
) -> Result<Vec<(Trial, Recipe)>, RunError> {
    let mut trials = Vec::new();
    for fold in folds {
        for (point, seed) in
            points.iter().flat_map(|point| seeds(recipe).into_iter().map(move |seed| (point, seed)))
        {
            let values = point.iter().map(|(key, value)| (key.clone(), json!(value))).collect();
            trials.push((
                Trial { values, fold, seed, result: None },
                recipe.trial(point, fold, seed)?,
            ));
        }
    }
    Ok(trials)
}

/// Scores the first draw of a step that labelled its model's held-out sentences.
fn judge(plan: &Plan, route: &Route) -> Result<TrialResult, RunError> {
    let (model, set) = route.training.as_ref().expect("only what is trained here has validation");
    let model = &plan.nodes()[*model];
    let draws = read_draws(&plan.nodes()[route.end].folder)?;
    let training = read_training(&model.folder)?;
    let among_best = |count: usize| {
        let of_task = |&task| (task, accuracy(&draws[0][0], &set.data.validation, task, count));
        training.validation.keys().map(of_task).collect()
    };
    Ok(TrialResult {
        top_1: among_best(1),
        top_3: among_best(3),
        best_epoch: training.best_epoch,
        withheld: training.withheld,
        training: model.record()?,
    })
}
