//! The hard-attention edit transducer of Wu & Nicolai 2020, after Makarov & Clematide 2018.
//!
//! A pointer moves over the form while a decoder chooses to copy, step or insert. The paper's six
//! systems are this one network under two settings, `decoders` and `context`. A model's
//! [`Description`] makes its batches, and with a [`Scorer`] labels text.

mod batch;
mod description;
mod edits;
mod inventory;
mod search;
mod settings;

pub use self::batch::{Batch, Example, Moves, Words};
pub use self::description::Description;
pub use self::edits::{Action, Tape, oracle};
pub use self::inventory::Inventory;
pub use self::search::{Scorer, Search};
pub use self::settings::{Context, Decoders, FeatureSite, Transducer, TransducerNetwork};
use super::learner::Revisions;
use super::network::{Cost, InWorker, lstm_weights};
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::Task;
use crate::dataset::DataSettings;
use crate::plan::Inputs;
use crate::submission::Modality;

/// It writes a lemma, and gives a tag with it.
pub const TASKS: [Task; 2] = [Task::Lemma, Task::Pos];

impl Design for Transducer {
    fn tasks(&self) -> Option<&[Task]> {
        Some(&TASKS)
    }

    fn modality(&self, data: &DataSettings) -> Modality {
        Modality::of(data)
    }

    fn takes_seed(&self) -> bool {
        true
    }

    /// A change to one kind of decoder should not cost users their models of the other.
    fn training_revision(&self) -> u32 {
        match self.network.decoders {
            Decoders::Single => 1,
            Decoders::Dual => 2,
        }
    }

    fn fault(&self) -> Option<String> {
        self.learner().fault()
    }

    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError> {
        planner.learn(request, self.learner(), Inputs::new())
    }

    fn export(&self) -> Option<&dyn Export> {
        None
    }
}

impl Transducer {
    fn learner(&self) -> InWorker {
        let revisions = Revisions { training: self.training_revision(), prediction: 1 };
        InWorker { revisions, cost: self.cost(), schedule: self.schedule.clone() }
    }

    fn cost(&self) -> Cost {
        /// The mean steps for a word of EvaLatin's training set, once a batch has shared its prefixes.
        const ENCODER_STEPS: f64 = 10.0;
        const DECODER_STEPS: f64 = 6.5;
        let hidden = self.network.hidden.get();
        // A character's share of the gates is looked up.
        let encoder = lstm_weights(0, hidden);
        let decoder = lstm_weights(2 * hidden + self.network.actions.get(), hidden);
        Cost {
            multiply_adds_per_word: ENCODER_STEPS * encoder + DECODER_STEPS * decoder,
            weights: 2.0 * encoder + decoder,
            words_per_example: 1.0,
        }
    }
}
