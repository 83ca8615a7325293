use super::RunError;
use crate::architecture::{Goal, PlanError, Planner, Request, Route};
use crate::dataset::{Dataset, TrainingSetError};
use crate::plan::{History, Plan};
use crate::recipe::Recipe;
use crate::submission::{Parses, Provenance, Training};

/// The steps of several recipes, planned together so that they share what they have in common.
#[derive(Debug)]
pub(super) struct RecipePlan<'a> {
    pub(super) planner: Planner<'a>,
    /// For each step, the first recipe that needed it, and for what.
    pub(super) origins: Vec<(&'a Recipe, Goal)>,
}

impl<'a> RecipePlan<'a> {
    pub(super) fn new(dataset: &'a Dataset) -> Self {
        Self { planner: Planner::new(dataset), origins: Vec::new() }
    }

    pub(super) fn steps(&self) -> &Plan {
        &self.planner.plan
    }

    /// Adds the steps that a recipe needs for a goal.
    pub(super) fn reach(&mut self, recipe: &'a Recipe, goal: Goal) -> Result<Route, RunError> {
        let settings = &recipe.settings;
        let request = Request {
            name: recipe.name.clone(),
            folder: recipe.folder.clone(),
            seed: settings.seed,
            data: settings.data.clone(),
            settings: settings.to_json(),
            goal,
        };
        let design = settings.architecture.design();
        let wanted = &self.planner.dataset.manifest.tasks;
        let route = match design.tasks() {
            _ if wanted.is_empty() && !design.can_parse() => Err(PlanError::NoParser),
            Some(tasks) if !tasks.iter().any(|task| wanted.contains(task)) => {
                Err(PlanError::NoTask)
            }
            _ => design.plan(&request, &mut self.planner),
        };
        self.origins.resize(self.steps().nodes().len(), (recipe, goal));
        route.map_err(|cause| match cause {
            // Missing data keeps its own error type, so that `reproduce --quick` can fall back on the sample.
            PlanError::Data(cause) => cause.into(),
            PlanError::TrainingSet(TrainingSetError::Data(cause)) => cause.into(),
            cause => RunError::Plan { recipe: recipe.name.clone(), cause: cause.into() },
        })
    }
}

/// The history of a recipe before any of its steps has run.
pub(super) fn blank_history(recipe: &Recipe) -> History {
    History {
        modality: recipe.settings.modality(),
        training: Training::default(),
        provenance: Provenance::of(&recipe.name, recipe.settings.to_json()),
        extra_words: Vec::new(),
        parses: Parses::default(),
    }
}
