//! The NMT baseline of Wu & Nicolai 2020: OpenNMT's default model, which translates a word and its
//! two neighbours into the word's lemma, or into its tag.
//!
//! There is a model for each task. Its [`Description`] makes its batches, and with a [`Scorer`]
//! translates text; [`label`] joins the translations.

mod batch;
mod description;
mod pieces;
mod search;
mod settings;
mod steps;

pub use self::batch::{Batch, Example, Moves, Sources, Written};
pub use self::description::Description;
pub use self::pieces::Pieces;
pub use self::search::{Scorer, Search, Translation, label};
pub use self::settings::{Nmt, NmtNetwork, NmtTags};
use super::learner::Revisions;
use super::network::{Cost, InWorker, lstm_weights};
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::Task;
use crate::dataset::DataSettings;
use crate::plan::Inputs;
use crate::submission::Modality;

/// It has a model for each.
pub const TASKS: [Task; 2] = [Task::Lemma, Task::Pos];

const REVISIONS: Revisions = Revisions { training: 3, prediction: 1 };

impl Design for Nmt {
    fn tasks(&self) -> Option<&[Task]> {
        Some(&TASKS)
    }

    fn modality(&self, data: &DataSettings) -> Modality {
        Modality::of(data)
    }

    fn takes_seed(&self) -> bool {
        true
    }

    fn training_revision(&self) -> u32 {
        REVISIONS.training
    }

    fn fault(&self) -> Option<String> {
        self.learner().fault()
    }

    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError> {
        planner.learn_in_steps(request, self.learner(), Inputs::new(), steps::add)
    }

    fn export(&self) -> Option<&dyn Export> {
        None
    }
}

impl Nmt {
    fn learner(&self) -> InWorker {
        InWorker { revisions: REVISIONS, cost: self.cost(), schedule: self.schedule.clone() }
    }

    /// Of both models together.
    fn cost(&self) -> Cost {
        /// The mean steps of a stack, and of the output layer, for a word of EvaLatin's training set.
        const STACK_STEPS: f64 = 11.0;
        const OUTPUT_STEPS: f64 = 1.5;
        let hidden = self.network.hidden.get();
        let stack = self.network.layers.get() as f64 * lstm_weights(hidden, hidden);
        let table = (self.network.pieces.get() * hidden.max(self.network.embeddings.get())) as f64;
        Cost {
            multiply_adds_per_word: STACK_STEPS * stack + OUTPUT_STEPS * table,
            weights: 4.0 * stack + 3.0 * table,
            words_per_example: 1.0,
        }
    }
}
