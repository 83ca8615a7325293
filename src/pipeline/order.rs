//! One step of a plan, written down so that another machine can carry it out.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::RunError;
use super::plan::{Goal, Plan, Step};
use crate::dataset::Dataset;
use crate::recipe::{Recipe, Settings};
use crate::runtime::DeviceChoice;
use crate::runtime::Worker;
use crate::storage::{Format, read_json};

/// It holds the recipe's settings, so that a queued job does not change with the recipe's file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
    format: Format<1>,
    name: String,
    settings: Settings,
    recipe_folder: PathBuf,
    goal: Goal,
    /// The step, among those that lead to the goal.
    folder: PathBuf,
    device: DeviceChoice,
}

impl Order {
    pub(super) fn of(step: &Step, device: DeviceChoice) -> Self {
        let (recipe, goal) = step.origin;
        Self {
            format: Format,
            name: recipe.name.clone(),
            settings: recipe.settings.clone(),
            recipe_folder: recipe.folder.clone(),
            goal,
            folder: step.folder.clone(),
            device,
        }
    }
}

/// Carries out the order at `index` in a file of them. The steps that it needs must be done.
pub fn carry_out(file: &Path, index: usize, dataset: &Dataset) -> Result<(), RunError> {
    let stale = || RunError::StaleOrder(file.to_owned());
    let order = read_json::<Vec<Order>>(file)?.into_iter().nth(index).ok_or_else(stale)?;
    let Order { name, settings, recipe_folder, goal, folder, device, .. } = order;
    let recipe = Recipe { name, settings, folder: recipe_folder, sweep: Default::default() };
    let mut plan = Plan::new(dataset);
    plan.reach(&recipe, goal)?;
    let step = plan.steps.iter().find(|step| step.folder == folder).ok_or_else(stale)?;
    if let Some(need) =
        step.needs.iter().map(|&need| &plan.steps[need]).find(|need| !need.is_done())
    {
        return Err(RunError::NeedFailed(need.action.label()));
    }
    let worker = step.neural_recipe().map(|_| Worker::find(&dataset.fetcher.cache, device));
    step.run(&plan, dataset, worker.transpose()?.as_ref())
}
