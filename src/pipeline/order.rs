//! One step of a plan, written down so that another machine can carry it out.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::RunError;
use super::recipe_plan::RecipePlan;
use crate::architecture::Goal;
use crate::dataset::Dataset;
use crate::plan::{Place, StepId};
use crate::recipe::{Recipe, Settings};
use crate::runtime::{DeviceChoice, Worker};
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
    pub(super) fn of(plan: &RecipePlan, step: StepId, device: DeviceChoice) -> Self {
        let (recipe, goal) = plan.origins[step];
        Self {
            format: Format,
            name: recipe.name.clone(),
            settings: recipe.settings.clone(),
            recipe_folder: recipe.folder.clone(),
            goal,
            folder: plan.steps().nodes()[step].folder.clone(),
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
    let mut plan = RecipePlan::new(dataset);
    plan.reach(&recipe, goal)?;
    let plan = plan.steps();
    let id = plan.nodes().iter().position(|node| node.folder == folder).ok_or_else(stale)?;
    let node = &plan.nodes()[id];
    if let Some(need) = node.needs().find(|&need| !plan.is_done(need)) {
        return Err(RunError::NeedFailed(plan.nodes()[need].step.label()));
    }
    let fetcher = &dataset.fetcher;
    let needs_worker = node.step.place() == Place::Worker;
    let worker = needs_worker
        .then(|| Worker::find(&fetcher.cache, device, &fetcher.progress))
        .transpose()?;
    plan.run(id, dataset, worker.as_ref()).map_err(|cause| RunError::of_step(node, cause))
}
