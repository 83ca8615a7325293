//! Takes recipes all the way to scored and stored submissions.

use std::num::NonZeroUsize;
use std::sync::OnceLock;

use serde::Deserialize;

use super::members::{self, Member};
use super::outcome::Outcome;
use super::recipe_plan::{RecipePlan, blank_history};
use super::runner::Need;
use super::{MemberError, RunError, Runner};
use crate::architecture::{Goal, read_draws};
use crate::corpus::Task;
use crate::plan::StepId;
use crate::progress::Progress;
use crate::recipe::{Architecture, Recipe, Settings};
use crate::submission::{Record, Store};

/// Where a recipe's predictions come from.
enum PredictionSource {
    Step(StepId),
    Ensemble { members: Vec<Member>, n_best: NonZeroUsize },
}

impl PredictionSource {
    fn need(&self) -> Need {
        match self {
            Self::Step(end) => Need::Step(*end),
            Self::Ensemble { members, .. } => {
                Need::Results(members.iter().filter_map(Member::running).collect())
            }
        }
    }
}

impl Runner<'_> {
    /// Returns the recipes that can run on this task, and an error for each of the others. A recipe cannot
    /// run if the task lacks data that it or one of its members needs, such as raw text.
    pub fn runnable(&self, recipes: Vec<Recipe>) -> (Vec<Recipe>, Vec<RunError>) {
        let manifest = &self.dataset.manifest;
        // Planning reads all the data, which is wasted on a task that has every kind.
        let has_all = !manifest.training.is_empty()
            && !manifest.raw.is_empty()
            && manifest.tasks.contains(&Task::Pos);
        if has_all {
            return (recipes, Vec::new());
        }
        // This trial plan is silent, because the real plan will report what the leak guard finds.
        let mut dataset = self.dataset.clone();
        dataset.fetcher.progress = Progress::silent();
        let mut plan = RecipePlan::new(&dataset);
        let mut lacking = Vec::new();
        let mut reasons = Vec::new();
        for recipe in recipes.iter().filter(|recipe| recipe.members().is_empty()) {
            // Any other fault is reported when the recipe runs.
            if let Err(RunError::Plan { recipe: name, cause }) = plan.reach(recipe, Goal::Test)
                && cause.is_lack_of_data()
            {
                lacking.push(recipe.clone());
                reasons.push(RunError::Plan { recipe: name, cause });
            }
        }
        for ensemble in &recipes {
            let lacks = |member: &&String| lacking.iter().any(|it| it.is_variant_of(member));
            if let Some(member) = ensemble.members().iter().find(lacks) {
                reasons.push(of(ensemble)(MemberError::CannotRun(member.clone())));
                lacking.push(ensemble.clone());
            }
        }
        (recipes.into_iter().filter(|recipe| !lacking.contains(recipe)).collect(), reasons)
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
        let mut plan = RecipePlan::new(self.dataset);
        let texts = plan.planner.test_texts()?;
        let mut sources = Vec::new();
        for recipe in recipes {
            sources.push(if let Architecture::Ensemble(settings) = &recipe.settings.architecture {
                let members = members::find(recipe, recipes, store, &texts).map_err(of(recipe))?;
                PredictionSource::Ensemble { members, n_best: settings.ensemble.n_best }
            } else {
                PredictionSource::Step(plan.reach(recipe, Goal::Test)?.end)
            });
        }

        let outcomes: Vec<OnceLock<Outcome>> = recipes.iter().map(|_| OnceLock::new()).collect();
        let needs: Vec<_> = sources.iter().map(PredictionSource::need).collect();
        let failures = self.execute(&plan, &needs, |index| {
            let recipe = &recipes[index];
            let mut history = blank_history(recipe);
            let draws = match &sources[index] {
                PredictionSource::Step(end) => {
                    plan.steps().describe(*end, &mut history)?;
                    read_draws(&plan.steps().nodes()[*end].folder)?
                }
                PredictionSource::Ensemble { members, n_best } => {
                    let finished = members.iter().map(|member| match member {
                        Member::Running(index) => outcomes[*index].get().expect("it was needed"),
                        Member::Stored(outcome) => outcome,
                    });
                    let finished: Vec<_> = finished.collect();
                    vec![
                        members::combine(&finished, &texts, *n_best, &mut history)
                            .map_err(of(recipe))?,
                    ]
                }
            };
            let outcome = Outcome::score(recipe, history, self.dataset, &texts, draws)?;
            if let Some(store) = store {
                let Outcome { name, record, draws, parses } = &outcome;
                let folder = store.save(name, record, &texts, draws, parses, &is_run_of(recipe))?;
                self.dataset.fetcher.progress.say(format!("stored {}", folder.display()));
            }
            outcomes[index].get_or_init(|| outcome);
            Ok(())
        })?;
        self.first_of(failures)?;
        Ok(outcomes.into_iter().filter_map(|outcome| Some(outcome.into_inner()?.record)).collect())
    }
}

fn of(ensemble: &Recipe) -> impl Fn(MemberError) -> RunError {
    |cause| RunError::Members { recipe: ensemble.name.clone(), cause }
}

/// Whether a stored run has a recipe's settings. They are compared after parsing, so a key that a
/// later release added makes no difference while it has its default.
fn is_run_of(recipe: &Recipe) -> impl Fn(&Record) -> bool {
    |stored| {
        Settings::deserialize(&stored.provenance.settings)
            .is_ok_and(|stored| stored == recipe.settings)
    }
}
