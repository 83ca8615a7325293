//! Takes recipes all the way to scored and stored submissions.

use std::sync::OnceLock;

use serde::Deserialize;

use super::members::{self, Member};
use super::outcome::Outcome;
use super::plan::{Action, Goal, Plan};
use super::runner::Need;
use super::step::training_in;
use super::{RunError, Runner};
use crate::recipe::{Architecture, EnsembleSettings, Recipe, Settings};
use crate::runtime::protocol::PREDICTIONS;
use crate::storage::read_json;
use crate::submission::{Provenance, Record, Store, Training};

/// Where a recipe's predictions come from.
enum Source<'a> {
    /// This step of the plan.
    Step(usize),
    Members(&'a EnsembleSettings, Vec<Member>),
}

impl Source<'_> {
    fn need(&self) -> Need {
        match self {
            Self::Step(end) => Need::Step(*end),
            Self::Members(_, members) => {
                Need::Results(members.iter().filter_map(Member::running).collect())
            }
        }
    }
}

impl Runner<'_> {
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
        let needs: Vec<_> = sources.iter().map(Source::need).collect();
        let failures = self.execute(&plan, &needs, |index| {
            let recipe = &recipes[index];
            let score = |draws| Outcome::score(recipe, self.dataset, &texts, draws);
            let outcome = match &sources[index] {
                Source::Step(end) => {
                    let mut outcome =
                        score(read_json(&plan.steps[*end].folder.join(PREDICTIONS))?)?;
                    let record = &mut outcome.record;
                    record.training = history(&plan, *end, &mut record.provenance)?;
                    // On another task, what it learnt from is not that task's training set.
                    if let Action::Onnx(_, _, file, _) = &plan.steps[*end].action
                        && record.provenance.data.get("training")
                            == Some(&self.dataset.manifest.training_digest()?)
                    {
                        record.modality = file.card.modality;
                    }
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
}

/// Adds to a provenance the data and the steps that led to the step `end`. Returns the course of
/// the training among them.
pub(super) fn history(
    plan: &Plan,
    end: usize,
    provenance: &mut Provenance,
) -> Result<Training, RunError> {
    let mut training = Training::default();
    for step in plan.ancestry(end).into_iter().map(|step| &plan.steps[step]) {
        match &step.action {
            Action::Train(_, set) => {
                (training, provenance.removed) = (training_in(&step.folder)?, set.removed.clone());
            }
            Action::Onnx(_, _, file, _) => {
                let Provenance { data, removed, steps, .. } = file.card.provenance.clone();
                (provenance.data, provenance.removed, provenance.steps) = (data, removed, steps);
                training = file.card.training.clone();
            }
            _ => {}
        }
        provenance.data.extend(step.data.clone());
        provenance.steps.push(step.record()?);
    }
    Ok(training)
}

/// Settings are compared as values, so a key that was added since, with a default, is no difference.
fn is_run_of(recipe: &Recipe) -> impl Fn(&Record) -> bool {
    |stored| {
        Settings::deserialize(&stored.provenance.settings)
            .is_ok_and(|stored| stored == recipe.settings)
    }
}
