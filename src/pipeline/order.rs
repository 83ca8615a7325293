//! One step of a plan, serialised so that a Slurm job on another machine can run it.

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

/// A step that waits in Slurm's queue. It holds a copy of the recipe's settings, so that editing the
/// recipe's file does not change the queued job.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct QueuedStep {
    format: Format<1>,
    name: String,
    settings: Settings,
    recipe_folder: PathBuf,
    goal: Goal,
    /// The step's folder in the cache, which identifies it among the steps that lead to the goal.
    folder: PathBuf,
    device: DeviceChoice,
}

impl QueuedStep {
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

/// Runs the step at `index` in a file of queued steps. The steps that it needs must be done.
pub fn carry_out(file: &Path, index: usize, dataset: &Dataset) -> Result<(), RunError> {
    let stale = || RunError::StaleOrder(file.to_owned());
    let order = read_json::<Vec<QueuedStep>>(file)?.into_iter().nth(index).ok_or_else(stale)?;
    let QueuedStep { name, settings, recipe_folder, goal, folder, device, .. } = order;
    let recipe =
        Recipe { name, title: None, settings, folder: recipe_folder, sweep: Default::default() };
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
