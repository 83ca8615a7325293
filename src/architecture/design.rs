use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PlanError, Planner};
use crate::corpus::Task;
use crate::dataset::{DataSettings, TrainingSet};
use crate::onnx::{Contents, Numbers};
use crate::plan::StepId;
use crate::runtime::protocol::Folders;
use crate::storage::FileError;
use crate::submission::Modality;

/// What the harness must know of a kind of system. Its settings implement this.
pub trait Design {
    /// The tasks that it attempts if its data has them; none if that shows only when it runs.
    fn tasks(&self) -> Option<&[Task]>;

    /// What it may learn from, given a recipe's data.
    fn modality(&self, data: &DataSettings) -> Modality;

    /// Whether it can give dependency trees. Only an outside command can.
    fn can_parse(&self) -> bool {
        false
    }

    /// Whether another seed can give another result.
    fn takes_seed(&self) -> bool;

    /// The revision of its training step. A run of an earlier one is another experiment, though its
    /// settings are the same. A design that raises its revision must give it here too.
    fn training_revision(&self) -> u32 {
        1
    }

    /// What is wrong with settings that are each valid, if anything.
    fn fault(&self) -> Option<String>;

    /// Adds the steps that lead to a request's goal.
    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError>;

    /// How its model becomes an ONNX file, if it can.
    fn export(&self) -> Option<&dyn Export>;
}

/// A design whose trained model can run without libtorch.
pub trait Export {
    /// The graph and the tables of the model in a folder, whose training read `inputs`.
    fn contents(
        &self,
        model: &Path,
        inputs: &Folders,
        numbers: Numbers,
    ) -> Result<Contents, FileError>;
}

/// What a recipe is run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    /// Its trained model.
    Model,
    /// Its labels for its own held-out sentences.
    Validation,
    /// Its labels for the test texts.
    Test,
}

/// A recipe, less its design, and what it is run for.
#[derive(Clone, Debug)]
pub struct Request {
    /// The recipe's name.
    pub name: String,
    /// The folder that its paths start from.
    pub folder: PathBuf,
    /// Its seed.
    pub seed: u64,
    /// Its annotated data.
    pub data: DataSettings,
    /// All its settings, as keys and records hold them.
    pub settings: Value,
    /// What is wanted.
    pub goal: Goal,
}

/// The steps by which a request reaches its goal.
#[derive(Clone, Debug)]
pub struct Route {
    /// The last.
    pub end: StepId,
    /// The one that trains, and its data, if the system is trained here.
    pub training: Option<(StepId, Arc<TrainingSet>)>,
}

impl Modality {
    /// That of a system which learns from a recipe's data and from raw text.
    pub(super) fn of(data: &DataSettings) -> Self {
        if data.extra.is_empty() && data.corpora.is_empty() { Self::Closed } else { Self::Open }
    }
}
