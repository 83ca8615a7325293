//! A program of the user's as a system.

mod system;

use std::collections::BTreeMap;
use std::path::{self, Path};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::system::{CommandError, CommandSettings, Outside};
use super::learner::write_predictions;
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::{BlindText, Task};
use crate::dataset::DataSettings;
use crate::plan::{History, Key, Measured, Place, Plan, Site, Step, StepError};
use crate::storage::{Digest, FileError, read_json, write_json};
use crate::submission::{Modality, Parses, broken_trees_caution};

/// In the step's folder, how the program's tokenisation of each text differed.
const EXTRA_WORDS: &str = "extra-words.json";

/// In the step's folder, the program's trees, and the caution if some of them are broken.
const PARSES: &str = "parses.json";

/// The settings of a recipe that names a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    /// How it is run.
    pub command: CommandSettings,
}

impl Design for Command {
    fn tasks(&self) -> Option<&[Task]> {
        None
    }

    /// Only its owner can know.
    fn modality(&self, _: &DataSettings) -> Modality {
        self.command.modality
    }

    fn can_parse(&self) -> bool {
        true
    }

    fn takes_seed(&self) -> bool {
        self.command.takes_seed()
    }

    fn fault(&self) -> Option<String> {
        None
    }

    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError> {
        let texts = planner.test_texts_only(request, "an outside command")?;
        let dataset = planner.dataset;
        let mut inputs = Vec::new();
        for text in dataset.manifest.texts() {
            inputs.push(dataset.system_input(text)?.to_string());
        }
        let step = RunCommand {
            settings: self.command.clone(),
            request: request.clone(),
            texts,
            inputs: Digest::of_json(&(inputs, dataset.manifest.scoring.scores_trees())),
        };
        Ok(Route { end: planner.plan.add(step), training: None })
    }

    fn export(&self) -> Option<&dyn Export> {
        None
    }
}

#[derive(Debug)]
struct RunCommand {
    settings: CommandSettings,
    request: Request,
    texts: Arc<[BlindText]>,
    /// Identifies all that the program is given, which for a parser is more than the forms, and
    /// whether its trees are kept.
    inputs: Digest,
}

impl Step for RunCommand {
    fn key(&self) -> Key {
        let Request { folder, seed, .. } = &self.request;
        let folder = path::absolute(folder).unwrap_or_else(|_| folder.clone());
        let settings = json!([self.settings, folder.to_string_lossy(), seed, self.inputs]);
        Key { kind: "command", revision: 2, data: BTreeMap::new(), settings }
    }

    fn label(&self) -> String {
        format!("command {}", self.request.name)
    }

    fn place(&self) -> Place {
        Place::Outside
    }

    /// There is no telling.
    fn seconds(&self, _: &Plan) -> f64 {
        0.0
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        let mut outside = Outside::new(&self.settings, &self.request.folder, self.request.seed)
            .scored_on(site.dataset)?;
        write_predictions(&mut outside, &self.texts, site)?;
        write_json(&site.folder.join(EXTRA_WORDS), &outside.extra_words)?;
        let caution = broken_trees_caution(outside.parses.values());
        write_json(&site.folder.join(PARSES), &(Parses::from_iter(&outside.parses), caution))?;
        Ok(Measured { peak_bytes: Some(outside.peak_bytes), ..Measured::default() })
    }

    fn describe(&self, folder: &Path, history: &mut History) -> Result<(), FileError> {
        history.extra_words = read_json(&folder.join(EXTRA_WORDS))?;
        let (parses, caution): (Parses, Option<String>) = read_json(&folder.join(PARSES))?;
        history.parses = parses;
        history.provenance.cautions.extend(caution);
        Ok(())
    }
}
