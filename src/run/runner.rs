use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::json;

use super::plan::{Action, Plan};
use super::protocol::PREDICTIONS;
use super::schedule::run_graph;
use super::step::training_in;
use super::worker::Worker;
use super::{DeviceChoice, RunError};
use crate::corpus::BlindText;
use crate::recipe::{Recipe, Settings};
use crate::storage::{Format, read_json};
use crate::submission::{
    Predictions, Provenance, Record, Store, TextRecord, Training, score_predictions,
};
use crate::task::Dataset;

/// Trains and scores recipes on one task.
#[derive(Clone, Copy, Debug)]
pub struct Runner<'a> {
    /// The task's data; its cache also takes the steps' results.
    pub dataset: &'a Dataset,
    /// Where networks run.
    pub device: DeviceChoice,
    /// How many steps run at a time, each on one thread.
    pub jobs: NonZeroUsize,
}

/// A trained model.
#[derive(Clone, Debug)]
pub struct Trained {
    /// Its folder in the cache.
    pub folder: PathBuf,
    /// The course of its training.
    pub training: Training,
}

impl Runner<'_> {
    /// Trains a recipe's model. Of the test texts, only the forms are read, for the leak check.
    pub fn train(&self, recipe: &Recipe) -> Result<Trained, RunError> {
        let mut plan = Plan::new(self.dataset);
        let model = plan.training(recipe)?;
        self.execute(&plan, &[], |_| Ok(()))?;
        let folder = plan.steps[model].folder.clone();
        Ok(Trained { training: training_in(&folder)?, folder })
    }

    /// Trains each recipe, labels the test texts and scores them. Returns a record for each recipe.
    ///
    /// With a store, each submission is saved as soon as it is scored.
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
        let blind = |text| Ok(self.dataset.blind(text)?.blind());
        let texts =
            self.dataset.manifest.texts().map(blind).collect::<Result<Vec<_>, RunError>>()?;
        let mut plan = Plan::new(self.dataset);
        let ends = recipes
            .iter()
            .map(|recipe| plan.prediction(recipe, &texts))
            .collect::<Result<Vec<_>, _>>()?;

        let records = vec![OnceLock::new(); recipes.len()];
        self.execute(&plan, &ends, |index| {
            let (recipe, end) = (&recipes[index], ends[index]);
            let draws: Vec<Vec<Predictions>> =
                read_json(&plan.steps[end].folder.join(PREDICTIONS))?;
            let record = self.record(recipe, &plan, end, &texts, &draws)?;
            if let Some(store) = store {
                let folder =
                    store.save(&recipe.name, &record, &texts, &draws, &is_run_of(recipe))?;
                self.dataset.fetcher.progress.say(format!("stored {}", folder.display()));
            }
            records[index].get_or_init(|| record);
            Ok(())
        })?;
        Ok(records.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    /// Runs a plan, and calls `finish` with the position of each of `ends` once that step is done.
    fn execute(
        &self,
        plan: &Plan,
        ends: &[usize],
        finish: impl Fn(usize) -> Result<(), RunError> + Sync,
    ) -> Result<(), RunError> {
        let worker = self.prepare(plan)?;
        // The finishing nodes come first, so that a result is stored before the next long step starts.
        let after_ends = |steps: &[usize]| steps.iter().map(|step| step + ends.len()).collect();
        let needs =
            ends.chunks(1).chain(plan.steps.iter().map(|step| &step.needs[..])).map(after_ends);
        let failures = run_graph(&needs.collect::<Vec<_>>(), self.jobs, |node| {
            match node.checked_sub(ends.len()) {
                None => finish(node),
                Some(step) => plan.steps[step].run(plan, self.dataset, worker.as_ref()),
            }
        });
        let mut failures = failures.into_iter();
        let first = failures.next();
        failures.for_each(|failure| self.dataset.fetcher.progress.say(format!("error: {failure}")));
        first.map_or(Ok(()), Err)
    }

    /// Finds what would stop the plan before it spends an hour on vectors.
    fn prepare(&self, plan: &Plan) -> Result<Option<Worker>, RunError> {
        let pending = || plan.steps.iter().filter(|step| !step.is_done());
        let wants_worker = matches!(self.device, DeviceChoice::Cuda(_))
            || pending().any(|step| step.neural_recipe().is_some());
        let worker = wants_worker
            .then(|| Worker::find(&self.dataset.fetcher.cache, self.device))
            .transpose()?;
        if pending().any(|step| matches!(step.action, Action::Corpus(_))) {
            self.dataset.fetch_raw()?;
        }
        Ok(worker)
    }

    fn record(
        &self,
        recipe: &Recipe,
        plan: &Plan,
        end: usize,
        texts: &[BlindText],
        draws: &[Vec<Predictions>],
    ) -> Result<Record, RunError> {
        let manifest = &self.dataset.manifest;
        let steps: Vec<_> = plan.ancestry(end).into_iter().map(|step| &plan.steps[step]).collect();
        let score = |draw: &Vec<Predictions>| {
            score_predictions(self.dataset, manifest.texts(), |text, _| Ok(draw[text].clone()))
        };
        let (mut training, mut removed) = (Training::default(), Vec::new());
        for step in &steps {
            if let Action::Train(_, set) = &step.action {
                (training, removed) = (training_in(&step.folder)?, set.removed.clone());
            }
        }
        Ok(Record {
            format: Format,
            manifest: manifest.name.clone(),
            gold: manifest.gold_digest()?,
            modality: recipe.settings.modality(),
            reproduces: recipe.settings.reproduces.clone(),
            texts: manifest
                .texts()
                .zip(texts)
                .map(|(text, blind)| TextRecord::of(&text.name, blind))
                .collect(),
            draws: draws.iter().map(score).collect::<Result<_, _>>()?,
            training,
            provenance: Provenance {
                recipe: recipe.name.clone(),
                settings: json!(recipe.settings),
                data: steps.iter().flat_map(|step| step.data.clone()).collect(),
                removed,
                steps: steps.iter().map(|step| step.record()).collect::<Result<_, _>>()?,
            },
        })
    }
}

/// Settings are compared as values, so a key that was added since, with a default, is no difference.
fn is_run_of(recipe: &Recipe) -> impl Fn(&Record) -> bool {
    |stored| {
        Settings::deserialize(&stored.provenance.settings)
            .is_ok_and(|stored| stored == recipe.settings)
    }
}
