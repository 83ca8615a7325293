use std::path::PathBuf;
use std::sync::Arc;

use super::{Goal, Request};
use crate::corpus::BlindText;
use crate::dataset::{
    DataError, DataSettings, Dataset, GuardedDocuments, Manifest, Removal, TrainingSet,
    TrainingSetError,
};
use crate::onnx::{ModelFile, OnnxError};
use crate::plan::{Plan, StepError};

/// A recipe for which no steps can be planned.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum PlanError {
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    TrainingSet(#[from] TrainingSetError),
    #[error(
        "it is {0}, which has nothing to train; run it with `evalatin reproduce`, or on the validation split with `evalatin train --split validation`"
    )]
    NotTrainable(&'static str),
    #[error("it needs raw text, and the manifest lists none; add a `raw` corpus to it")]
    NoRawText,
    #[error(
        "it needs raw text in the treebank's language, and the built-in corpora are Latin; to give it some, write a manifest.toml with a `raw` corpus into the treebank's folder, as docs/manifests.md shows"
    )]
    NotLatin,
    #[error("it needs training data, and {0}")]
    NoTrainingFile(String),
    #[error("it attempts none of the manifest's `tasks`")]
    NoTask,
    #[error(
        "it is no parser, and this task scores only dependency trees; `import` your parser's output, or run it as docs/outside-systems.md shows"
    )]
    NoParser,
    /// A reason that only one architecture has.
    #[error(transparent)]
    Refused(StepError),
}

impl PlanError {
    pub(super) fn no_raw_text(manifest: &Manifest) -> Self {
        match manifest.treebank {
            Some(_) if !manifest.is_latin() => Self::NotLatin,
            _ => Self::NoRawText,
        }
    }

    fn no_training_file(manifest: &Manifest) -> Self {
        Self::NoTrainingFile(match &manifest.treebank {
            Some(folder) => {
                format!("{} has no file {}-ud-train.conllu", folder.display(), manifest.name)
            }
            None => "the manifest lists no `training` file".to_owned(),
        })
    }

    /// Whether the task lacks a kind of data that the recipe needs. Other recipes may still run.
    pub fn is_lack_of_data(&self) -> bool {
        matches!(
            self,
            Self::NoRawText
                | Self::NotLatin
                | Self::NoTrainingFile(_)
                | Self::NoTask
                | Self::NoParser
        )
    }
}

/// A plan in the making, with the data that its recipes share.
#[derive(Debug)]
pub struct Planner<'a> {
    /// The task.
    pub dataset: &'a Dataset,
    /// The steps so far.
    pub plan: Plan,
    /// Opens the built-in model. If a design named it, every program that reads a recipe would hold it.
    pub(super) shipped: fn() -> Result<ModelFile, OnnxError>,
    /// Read for the first recipe that trains.
    documents: Option<GuardedDocuments>,
    /// By a recipe's data and its folder.
    sets: Vec<((DataSettings, PathBuf), Arc<TrainingSet>)>,
    test_texts: Option<Arc<[BlindText]>>,
}

impl<'a> Planner<'a> {
    /// It has no steps, and has read nothing.
    pub fn new(dataset: &'a Dataset) -> Self {
        let plan = Plan::new(&dataset.fetcher.cache);
        let shipped = ModelFile::shipped;
        Self { dataset, plan, shipped, documents: None, sets: Vec::new(), test_texts: None }
    }

    /// The test texts, without their labels.
    pub fn test_texts(&mut self) -> Result<Arc<[BlindText]>, DataError> {
        let texts = match &mut self.test_texts {
            Some(texts) => texts,
            unread => {
                let documents = self.dataset.all_blind()?;
                unread.insert(documents.iter().map(|(_, text)| text.blind()).collect())
            }
        };
        Ok(Arc::clone(texts))
    }

    /// The test texts, for a system of a kind that is not trained here, such as "an ensemble".
    pub(super) fn test_texts_only(
        &mut self,
        request: &Request,
        kind: &'static str,
    ) -> Result<Arc<[BlindText]>, PlanError> {
        match request.goal {
            Goal::Test => Ok(self.test_texts()?),
            Goal::Model | Goal::Validation => Err(PlanError::NotTrainable(kind)),
        }
    }

    /// The task's own training documents, which are read once.
    pub(super) fn own_documents(&mut self) -> Result<&GuardedDocuments, TrainingSetError> {
        Ok(match &mut self.documents {
            Some(documents) => documents,
            unread => unread.insert(GuardedDocuments::read(self.dataset)?),
        })
    }

    /// A recipe's annotated data, past the guard. No step gets labels in any other way.
    pub(super) fn training_set(
        &mut self,
        request: &Request,
    ) -> Result<Arc<TrainingSet>, PlanError> {
        let key = (request.data.clone(), request.folder.clone());
        if let Some((_, set)) = self.sets.iter().find(|(other, _)| *other == key) {
            return Ok(Arc::clone(set));
        }
        let dataset = self.dataset;
        let DataSettings { extra, corpora, .. } = &request.data;
        if dataset.manifest.training.is_empty() && extra.is_empty() && corpora.is_empty() {
            return Err(PlanError::no_training_file(&dataset.manifest));
        }
        let set =
            TrainingSet::assemble(&request.data, &request.folder, dataset, self.own_documents()?)?;
        for Removal { file, removed, of } in &set.removed {
            self.dataset.fetcher.progress.say(format!(
                "{}: left out {removed} of the {of} sentences of {file}, which overlap test or training text",
                request.name
            ));
        }
        let set = Arc::new(set);
        self.sets.push((key, Arc::clone(&set)));
        Ok(set)
    }
}
