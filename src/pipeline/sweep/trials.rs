//! The trials of a sweep: which there are, which of them are still to run, and how one is scored.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::json;

use crate::architecture::{Goal, Route, read_draws, read_training};
use crate::corpus::{Sentence, Task};
use crate::dataset::Dataset;
use crate::pipeline::RunError;
use crate::pipeline::recipe_plan::RecipePlan;
use crate::plan::{Plan, StepId};
use crate::recipe::{Point, Recipe};
use crate::storage::Digest;
use crate::submission::{Predictions, StepRecord, SweepRecord, Trial, TrialResult};
use crate::system::accuracy;

/// How many of its commonest tag confusions a trial stores. All of them would make the file five times
/// as large.
const KEPT_CONFUSIONS: usize = 10;

/// The seeds that each setting runs with.
pub(super) fn seeds(recipe: &Recipe) -> Vec<u64> {
    match &recipe.sweep.seeds[..] {
        [] => vec![recipe.settings.seed],
        seeds => seeds.iter().copied().map(u64::from).collect(),
    }
}

/// A trial and its recipe for each combination of a fold, a setting and a seed.
pub(super) fn list(
    recipe: &Recipe,
    points: &[Point],
    folds: impl Iterator<Item = usize>,
) -> Result<(Vec<Trial>, Vec<Recipe>), RunError> {
    let mut trials = Vec::new();
    let mut recipes = Vec::new();
    for fold in folds {
        for point in points {
            for seed in seeds(recipe) {
                let values = point.iter().map(|(key, value)| (key.clone(), json!(value))).collect();
                trials.push(Trial { values, fold, seed, result: None });
                recipes.push(recipe.trial(point, fold, seed)?);
            }
        }
    }
    Ok((trials, recipes))
}

/// The steps of some trials.
pub(super) struct TrialPlan<'a> {
    pub(super) plan: RecipePlan<'a>,
    /// One for each trial.
    pub(super) routes: Vec<Route>,
}

impl<'a> TrialPlan<'a> {
    pub(super) fn new(
        recipes: impl IntoIterator<Item = &'a Recipe>,
        dataset: &'a Dataset,
    ) -> Result<Self, RunError> {
        let mut plan = RecipePlan::new(dataset);
        let routes = recipes.into_iter().map(|recipe| plan.reach(recipe, Goal::Validation));
        let routes = routes.collect::<Result<_, _>>()?;
        Ok(Self { plan, routes })
    }

    pub(super) fn steps(&self) -> &Plan {
        self.plan.steps()
    }

    /// The digests of the training set and the corpora.
    pub(super) fn data(&self) -> BTreeMap<String, Digest> {
        let nodes = self.steps().nodes().iter();
        let mut data = BTreeMap::from_iter(nodes.flat_map(|node| node.key.data.clone()));
        // The digest of the training sentences differs between folds, and follows from the other digests.
        data.remove("sentences");
        data
    }

    /// Gives each trial its result from a stored sweep of the same design, if that came from the
    /// same data and from the same revision of the training code.
    pub(super) fn fill(&self, trials: &mut [Trial], stored: &SweepRecord) {
        if self.data().iter().any(|(name, digest)| stored.data.get(name) != Some(digest)) {
            return;
        }
        let identity = |trial: &Trial| (json!(trial.values).to_string(), trial.fold, trial.seed);
        let stored = BTreeMap::from_iter(stored.trials.iter().map(|one| (identity(one), one)));
        for (index, trial) in trials.iter_mut().enumerate() {
            let revision = self.steps().nodes()[self.model(index)].key.revision;
            let result = stored.get(&identity(trial)).and_then(|stored| stored.result.clone());
            trial.result = result.filter(|it| it.training.revision.unwrap_or(1) == revision);
        }
    }

    /// The step that holds a trial's model.
    pub(super) fn model(&self, trial: usize) -> StepId {
        self.routes[trial].training.as_ref().expect("only what is trained here has validation").0
    }

    /// The most costly of the steps that prepare a trial's training, such as its word vectors.
    pub(super) fn costliest_input(&self, trial: usize) -> Option<StepId> {
        let steps = self.steps();
        let seconds = |id: &StepId| steps.nodes()[*id].step.seconds(steps);
        let inputs = steps.nodes()[self.model(trial)].needs();
        inputs.max_by(|a, b| seconds(a).total_cmp(&seconds(b)))
    }

    /// Scores the first draw of a finished trial on its held-out sentences.
    pub(super) fn result(&self, trial: usize) -> Result<TrialResult, RunError> {
        let route = &self.routes[trial];
        let (model, set) =
            route.training.as_ref().expect("only what is trained here has validation");
        let model = &self.steps().nodes()[*model];
        let draws = read_draws(&self.steps().nodes()[route.end].folder)?;
        let predictions = &draws[0][0];
        let sentences = &set.data.validation;
        let training = read_training(&model.folder)?;
        let among_best = |count: usize| {
            let of_task = |&task| (task, accuracy(predictions, sentences, task, count));
            training.validation.keys().map(of_task).collect()
        };
        let record = model.record()?;
        // If each label has its own model, the training time was spent in earlier steps.
        let seconds = record.seconds.max(training.seconds().round());
        Ok(TrialResult {
            top_1: among_best(1),
            top_3: among_best(3),
            confusions: commonest_confusions(predictions, sentences),
            best_epoch: training.best_epoch,
            withheld: training.withheld,
            training: StepRecord { seconds, ..record },
        })
    }
}

fn commonest_confusions(
    predictions: &Predictions,
    sentences: &[Sentence],
) -> BTreeMap<String, u64> {
    let mut counts = BTreeMap::<_, u64>::new();
    for (word, hypotheses) in sentences.iter().flatten().zip(&predictions.0) {
        if let Some(gold) = word.labels.get(Task::Pos)
            && let Some(given) = hypotheses[0].labels.get(Task::Pos)
            && gold != given
        {
            *counts.entry(TrialResult::confusion(gold, given)).or_default() += 1;
        }
    }
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    ranked.into_iter().take(KEPT_CONFUSIONS).collect()
}
