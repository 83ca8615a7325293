//! Runs the trials of a sweep.

use std::sync::OnceLock;

use serde_json::json;

use super::estimate::seconds;
use super::plan::{Action, Goal, Plan};
use super::runner::Need;
use super::step::training_in;
use super::{RunError, Runner};
use crate::corpus::{LabelledWord, Task};
use crate::dataset::Dataset;
use crate::recipe::{Point, Recipe};
use crate::runtime::protocol::PREDICTIONS;
use crate::storage::{Format, read_json};
use crate::submission::{
    Hypothesis, Predictions, Store, SweepDesign, SweepRecord, Trial, TrialResult,
};

/// Each step of a sweep's screening with its estimated seconds, or none if it is done.
pub fn preview(recipe: &Recipe, dataset: &Dataset) -> Result<Vec<(String, Option<f64>)>, RunError> {
    let trials = trials(recipe, &recipe.sweep.points(), 1..=recipe.sweep.screened_folds())?;
    let mut plan = Plan::new(dataset);
    for (_, recipe) in &trials {
        plan.reach(recipe, Goal::Validation)?;
    }
    let jobs = plan
        .steps
        .iter()
        .map(|step| (step.action.label(), (!step.is_done()).then(|| seconds(&plan, step))));
    Ok(jobs.collect())
}

impl Runner<'_> {
    /// Runs every setting on the screened folds, and then the best on the others. A failure is
    /// reported, and stops only the trials that depend on it.
    ///
    /// Of the test texts, only the forms are read, for the leak check.
    pub fn sweep(&self, recipe: &Recipe, store: Option<&Store>) -> Result<SweepRecord, RunError> {
        let (design, points) = (design(recipe, self.dataset), recipe.sweep.points());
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
        let mut plan = Plan::new(self.dataset);
        let ends = recipes.iter().map(|recipe| plan.reach(recipe, Goal::Validation));
        let ends = ends.collect::<Result<Vec<_>, _>>()?;
        let results = vec![OnceLock::new(); trials.len()];
        let needs: Vec<_> = ends.iter().copied().map(Need::Step).collect();
        let failures = self.execute(&plan, &needs, |index| {
            let result = judge(&plan, ends[index])?;
            results[index].get_or_init(|| result);
            Ok(())
        })?;
        failures.iter().for_each(|failure| self.report(failure));
        record.data.extend(plan.steps.iter().flat_map(|step| step.data.clone()));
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
    // A key without values leaves no point at which a fault in the sweep could show.
    recipe.at(&Point::new())?;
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
fn judge(plan: &Plan, end: usize) -> Result<TrialResult, RunError> {
    let model = &plan.steps[plan.steps[end].needs[0]];
    let Action::Train(_, set) = &model.action else { unreachable!("a model is needed first") };
    let draws: Vec<Vec<Predictions>> = read_json(&plan.steps[end].folder.join(PREDICTIONS))?;
    let training = training_in(&model.folder)?;
    let among_best = |count: usize| {
        let accuracy = |&task: &Task| {
            let is_right = |(word, list): (&LabelledWord, &Vec<Hypothesis>)| {
                list.iter().take(count).any(|one| one.is_right(word, task))
            };
            (task, set.data.validation.iter().flatten().zip(&draws[0][0].0).map(is_right).collect())
        };
        training.validation.keys().map(accuracy).collect()
    };
    Ok(TrialResult {
        top_1: among_best(1),
        top_3: among_best(3),
        best_epoch: training.best_epoch,
        withheld: training.withheld,
        training: model.record()?,
    })
}
