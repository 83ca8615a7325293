//! The steps that recipes need. A step's folder is named by a digest of its inputs, so recipes share
//! the steps that they have in common, and a changed input never meets an old result.

use std::collections::BTreeMap;
use std::path::{self, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::RunError;
use super::training_set::{Sources, TrainingSet};
use crate::corpus::BlindText;
use crate::recipe::{Architecture, Fraction, Recipe};
use crate::storage::{At, Digest};
use crate::system::CommandSettings;
use crate::task::Dataset;
use crate::vectors::{SkipGram, Unit};

/// What a recipe is run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Goal {
    Model,
    /// Its labels for its own held-out sentences.
    Validation,
    /// Its labels for the test texts.
    Test,
}

/// What a step makes.
#[derive(Debug)]
pub(super) enum Action<'a> {
    Corpus(Fraction),
    /// Needs the corpus.
    Vectors(Unit, &'a SkipGram),
    /// Needs the recipe's vectors.
    Train(&'a Recipe, Arc<TrainingSet>),
    /// Needs the model, and then the recipe's vectors.
    Predict(&'a Recipe, Arc<[BlindText]>),
    /// Never reused, since we cannot see what the command reads.
    Command(&'a Recipe, &'a CommandSettings, Arc<[BlindText]>),
}

impl Action<'_> {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Corpus(_) => "corpus",
            Self::Vectors(Unit::Word, _) => "word-vectors",
            Self::Vectors(Unit::Grapheme, _) => "grapheme-vectors",
            Self::Train(..) => "training",
            Self::Predict(..) => "prediction",
            Self::Command(..) => "command",
        }
    }

    /// Raise a step's revision when its code gives other results, so that no cache serves the old ones.
    fn revision(&self) -> u32 {
        match self {
            Self::Corpus(_)
            | Self::Vectors(..)
            | Self::Train(..)
            | Self::Predict(..)
            | Self::Command(..) => 1,
        }
    }

    pub(super) fn label(&self) -> String {
        match self {
            Self::Train(recipe, _) | Self::Predict(recipe, _) | Self::Command(recipe, ..) => {
                format!("{} {}", self.name(), recipe.name)
            }
            Self::Vectors(_, settings) => format!("{} of width {}", self.name(), settings.width),
            Self::Corpus(_) => self.name().to_owned(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Step<'a> {
    pub(super) action: Action<'a>,
    pub(super) needs: Vec<usize>,
    pub(super) folder: PathBuf,
    /// The digests of the data that this step reads itself.
    pub(super) data: BTreeMap<String, Digest>,
    /// The first recipe that needed it, and for what.
    pub(super) origin: (&'a Recipe, Goal),
    key: Digest,
}

/// Steps, each after those that it needs.
#[derive(Debug)]
pub(super) struct Plan<'a> {
    dataset: &'a Dataset,
    /// Read for the first recipe that trains.
    sources: Option<Sources>,
    /// Recipes with the same data share its memory.
    sets: Vec<(&'a Recipe, Arc<TrainingSet>)>,
    test_texts: Option<Arc<[BlindText]>>,
    pub(super) steps: Vec<Step<'a>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(dataset: &'a Dataset) -> Self {
        Self { dataset, sources: None, sets: Vec::new(), test_texts: None, steps: Vec::new() }
    }

    /// Adds the steps that a recipe needs for a goal, and returns the last.
    pub(super) fn reach(&mut self, recipe: &'a Recipe, goal: Goal) -> Result<usize, RunError> {
        let origin = (recipe, goal);
        let refuse = |kind| Err(RunError::NotTrainable { recipe: recipe.name.clone(), kind });
        match &recipe.settings.architecture {
            Architecture::Command { command } if goal == Goal::Test => {
                let (place, texts) =
                    (path::absolute(&recipe.folder).at(&recipe.folder)?, self.test_texts()?);
                let inputs = json!([command, place.to_string_lossy(), Digest::of_json(&&*texts)]);
                let action = Action::Command(recipe, command, texts);
                return Ok(self.add(action, origin, Vec::new(), BTreeMap::new(), inputs));
            }
            Architecture::Command { .. } => return refuse("an outside command"),
            Architecture::Ensemble { .. } => return refuse("an ensemble"),
            _ => {}
        }
        let (vectors, set) = (self.vectors(origin)?, self.training_set(recipe)?);
        let needs_validation =
            goal == Goal::Validation || recipe.settings.architecture.needs_libtorch();
        if needs_validation && set.data.validation.is_empty() {
            return Err(RunError::NoSentences { recipe: recipe.name.clone(), part: "validation" });
        }
        let action = Action::Train(recipe, Arc::clone(&set));
        let model =
            self.add(action, origin, vectors.clone(), set.digests.clone(), training_inputs(recipe));
        let texts = match goal {
            Goal::Model => return Ok(model),
            Goal::Validation => Arc::clone(&set.held_out),
            Goal::Test => self.test_texts()?,
        };
        let inputs = json!([recipe.settings.to_json(), Digest::of_json(&&*texts)]);
        let needs = [vec![model], vectors].concat();
        Ok(self.add(Action::Predict(recipe, texts), origin, needs, BTreeMap::new(), inputs))
    }

    /// The test texts, without their labels.
    pub(super) fn test_texts(&mut self) -> Result<Arc<[BlindText]>, RunError> {
        Ok(Arc::clone(match &mut self.test_texts {
            Some(texts) => texts,
            unread => unread
                .insert(self.dataset.all_blind()?.iter().map(|(_, text)| text.blind()).collect()),
        }))
    }

    /// A step and all that lead to it, in the order of the plan.
    pub(super) fn ancestry(&self, step: usize) -> Vec<usize> {
        let mut steps: Vec<_> =
            self.steps[step].needs.iter().flat_map(|&need| self.ancestry(need)).collect();
        steps.push(step);
        steps.sort_unstable();
        steps.dedup();
        steps
    }

    fn training_set(&mut self, recipe: &'a Recipe) -> Result<Arc<TrainingSet>, RunError> {
        let is_alike = |other: &Recipe| {
            (&other.settings.data, &other.folder) == (&recipe.settings.data, &recipe.folder)
        };
        if let Some((_, set)) = self.sets.iter().find(|(other, _)| is_alike(other)) {
            return Ok(Arc::clone(set));
        }
        let sources = match &mut self.sources {
            Some(sources) => sources,
            unread => unread.insert(Sources::read(self.dataset)?),
        };
        let set = Arc::new(TrainingSet::assemble(recipe, self.dataset, sources)?);
        self.sets.push((recipe, Arc::clone(&set)));
        Ok(set)
    }

    fn vectors(
        &mut self,
        origin @ (recipe, _): (&'a Recipe, Goal),
    ) -> Result<Vec<usize>, RunError> {
        let Architecture::Bacon(bacon) = &recipe.settings.architecture else {
            return Ok(Vec::new());
        };
        let manifest = &self.dataset.manifest;
        if manifest.raw.is_empty() {
            return Err(RunError::NoRawText { recipe: recipe.name.clone() });
        }
        let mut data = BTreeMap::new();
        for raw in &manifest.raw {
            data.extend(
                manifest.checksums(&raw.source)?.map(|list| (raw.source.clone(), list.digest())),
            );
        }
        let formats: Vec<_> = manifest.raw.iter().map(|raw| (&raw.source, raw.format)).collect();
        let corpus = self.add(
            Action::Corpus(bacon.corpus.share),
            origin,
            Vec::new(),
            data,
            json!([formats, bacon.corpus]),
        );
        let sets = [(Unit::Word, &bacon.word_vectors), (Unit::Grapheme, &bacon.grapheme_vectors)];
        let add = |(unit, settings)| {
            self.add(
                Action::Vectors(unit, settings),
                origin,
                vec![corpus],
                BTreeMap::new(),
                json!(settings),
            )
        };
        Ok(sets.into_iter().map(add).collect())
    }

    fn add(
        &mut self,
        action: Action<'a>,
        origin: (&'a Recipe, Goal),
        needs: Vec<usize>,
        data: BTreeMap<String, Digest>,
        inputs: Value,
    ) -> usize {
        let needed: Vec<_> = needs.iter().map(|&need| &self.steps[need].key).collect();
        let key = Digest::of_json(&(action.name(), action.revision(), needed, &data, inputs));
        self.steps.iter().position(|step| step.key == key).unwrap_or_else(|| {
            let folder = self.dataset.fetcher.cache.steps().join(format!(
                "{}-{}",
                action.name(),
                key.short()
            ));
            self.steps.push(Step { action, needs, folder, data, origin, key });
            self.steps.len() - 1
        })
    }
}

/// The settings that a model depends on.
fn training_inputs(recipe: &Recipe) -> Value {
    let mut inputs = recipe.settings.to_json();
    if let Some(settings) = inputs.as_object_mut() {
        settings.retain(|key, _| !matches!(key.as_str(), "prediction" | "reproduces"));
    }
    // Extra files count by their contents, not by their paths.
    if let Some(data) = inputs["data"].as_object_mut() {
        data.shift_remove("extra");
    }
    inputs
}
