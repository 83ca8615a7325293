//! The steps that recipes need. A step's folder is named by a digest of its inputs, so recipes share
//! the steps that they have in common, and a changed input never meets an old result.

use std::collections::BTreeMap;
use std::path::{self, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::RunError;
use crate::corpus::BlindText;
use crate::dataset::{Dataset, GuardedDocuments, Removal, TrainingSet, TrainingSetError};
use crate::onnx::ModelFile;
use crate::recipe::{Architecture, Fraction, JointCorpus, OnnxSettings, Recipe};
use crate::storage::{At, Digest};
use crate::system::CommandSettings;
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
    FoldedCorpus(&'a JointCorpus),
    /// From the source with this name.
    LemmaList(&'a str),
    /// Needs the corpus.
    Vectors(Unit, &'a SkipGram),
    /// Needs the recipe's inputs, as [`Job`](crate::runtime::protocol::Job) lists them.
    Train(&'a Recipe, Arc<TrainingSet>),
    /// Needs the model, and then those inputs.
    Predict(&'a Recipe, Arc<[BlindText]>),
    Onnx(&'a Recipe, &'a OnnxSettings, Box<ModelFile>, Arc<[BlindText]>),
    /// Never reused, since we cannot see what the command reads.
    Command(&'a Recipe, &'a CommandSettings, Arc<[BlindText]>),
}

impl Action<'_> {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Corpus(_) => "corpus",
            Self::FoldedCorpus(_) => "folded-corpus",
            Self::LemmaList(_) => "lemma-list",
            Self::Onnx(..) => "onnx",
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
            | Self::FoldedCorpus(_)
            | Self::LemmaList(_)
            | Self::Onnx(..)
            | Self::Vectors(..)
            | Self::Train(..)
            | Self::Predict(..)
            | Self::Command(..) => 1,
        }
    }

    pub(super) fn label(&self) -> String {
        match self {
            Self::Train(recipe, _)
            | Self::Predict(recipe, _)
            | Self::Onnx(recipe, ..)
            | Self::Command(recipe, ..) => {
                format!("{} {}", self.name(), recipe.name)
            }
            Self::Vectors(_, settings) => format!("{} of width {}", self.name(), settings.width),
            Self::Corpus(_) | Self::FoldedCorpus(_) | Self::LemmaList(_) => self.name().to_owned(),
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
    sources: Option<GuardedDocuments>,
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
            Architecture::Onnx { onnx } if goal == Goal::Test => {
                let open = |path| ModelFile::open(&recipe.folder.join(path));
                let file = onnx.model.as_ref().map_or_else(ModelFile::shipped, open)?;
                let texts = self.test_texts()?;
                let data = BTreeMap::from([("model".to_owned(), file.digest.clone())]);
                let inputs = json!([onnx.n_best, Digest::of_json(&&*texts)]);
                return Ok(self.add(
                    Action::Onnx(recipe, onnx, file.into(), texts),
                    origin,
                    Vec::new(),
                    data,
                    inputs,
                ));
            }
            Architecture::Onnx { .. } => return refuse("an exported model"),
            Architecture::Command { .. } => return refuse("an outside command"),
            Architecture::Ensemble { .. } => return refuse("an ensemble"),
            _ => {}
        }
        let (prepared, set) = (self.preparation(origin)?, self.training_set(recipe)?);
        let needs_validation =
            goal == Goal::Validation || recipe.settings.architecture.needs_libtorch();
        if needs_validation && set.data.validation.is_empty() {
            return Err(TrainingSetError::NoSentences("validation").into());
        }
        let action = Action::Train(recipe, Arc::clone(&set));
        let model = self.add(
            action,
            origin,
            prepared.clone(),
            set.digests.clone(),
            training_inputs(recipe),
        );
        let texts = match goal {
            Goal::Model => return Ok(model),
            Goal::Validation => Arc::new([BlindText::of(&set.data.validation)]),
            Goal::Test => self.test_texts()?,
        };
        let inputs = json!([recipe.settings.to_json(), Digest::of_json(&&*texts)]);
        let needs = [vec![model], prepared].concat();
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
            unread => unread.insert(GuardedDocuments::read(self.dataset)?),
        };
        let set = Arc::new(TrainingSet::assemble(
            &recipe.settings.data,
            &recipe.folder,
            self.dataset,
            sources,
        )?);
        for Removal { file, removed, of } in &set.removed {
            self.dataset.fetcher.progress.say(format!(
                "{}: left out {removed} of the {of} sentences of {file}, which overlaps test or validation text",
                recipe.name
            ));
        }
        self.sets.push((recipe, Arc::clone(&set)));
        Ok(set)
    }

    /// The steps whose results a recipe's training reads.
    fn preparation(
        &mut self,
        origin @ (recipe, _): (&'a Recipe, Goal),
    ) -> Result<Vec<usize>, RunError> {
        let vectors = |plan: &mut Self, corpus, unit, settings: &'a SkipGram| {
            plan.add(
                Action::Vectors(unit, settings),
                origin,
                vec![corpus],
                BTreeMap::new(),
                json!(settings),
            )
        };
        match &recipe.settings.architecture {
            Architecture::Bacon(bacon) => {
                let corpus = self.corpus(
                    Action::Corpus(bacon.corpus.share),
                    origin,
                    &[],
                    json!(bacon.corpus),
                )?;
                let words = vectors(self, corpus, Unit::Word, &bacon.word_vectors);
                Ok(vec![words, vectors(self, corpus, Unit::Grapheme, &bacon.grapheme_vectors)])
            }
            Architecture::Joint(joint) => {
                let JointCorpus { share, except } = &joint.corpus;
                let corpus =
                    self.corpus(Action::FoldedCorpus(&joint.corpus), origin, except, json!(share))?;
                let mut steps = vec![corpus, vectors(self, corpus, Unit::Word, &joint.vectors)];
                if let Some(source) = &joint.lexicon.lemma_list {
                    let data = self.dataset.source_digests([source])?;
                    steps.push(self.add(
                        Action::LemmaList(source),
                        origin,
                        Vec::new(),
                        data,
                        Value::Null,
                    ));
                }
                Ok(steps)
            }
            _ => Ok(Vec::new()),
        }
    }

    fn corpus(
        &mut self,
        action: Action<'a>,
        origin @ (recipe, _): (&'a Recipe, Goal),
        except: &[String],
        settings: Value,
    ) -> Result<usize, RunError> {
        let manifest = &self.dataset.manifest;
        // A slip in a name would let in the very corpus that it should keep out.
        self.dataset.source_digests(except)?;
        let used = || manifest.raw.iter().filter(|raw| !except.contains(&raw.source));
        let data = self.dataset.source_digests(used().map(|raw| &raw.source))?;
        if data.is_empty() {
            return Err(RunError::NoRawText { recipe: recipe.name.clone() });
        }
        let formats: Vec<_> = used().map(|raw| (&raw.source, raw.format)).collect();
        Ok(self.add(action, origin, Vec::new(), data, json!([formats, settings])))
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
