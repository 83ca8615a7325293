//! The network of our joint tagger and lemmatiser. All else of it is in
//! [`evalatin::architecture::joint`].

mod features;
mod loss;
mod members;
mod network;
mod tagger;
mod tensors;

use evalatin::architecture::joint::{Joint, Lexicon, Resources};
use evalatin::corpus::{BlindText, TrainingData};
use evalatin::runtime::protocol::MODEL;
use evalatin::submission::{Predictions, Training};

pub use self::members::{Description, JointLayers};
pub use self::tagger::Tagger;
use crate::Error;
use crate::neural::{Assignment, Neural};

/// One or more networks, and the lexicon that they share.
pub type Model = crate::Model<JointLayers>;

impl Neural for Joint {
    fn train(&self, data: &TrainingData, assignment: &mut Assignment) -> Result<Training, Error> {
        let lexicon = Lexicon::new(&self.lexicon, data, Resources::load(assignment.inputs)?);
        let model = &Model::new(
            Description::new(&self.network, lexicon),
            assignment.seed,
            assignment.backend,
        );
        let training = assignment.fit(
            &mut Tagger { model, training: &self.training },
            data,
            &self.schedule,
        )?;
        model.save(assignment.folder)?;
        Ok(training)
    }

    fn predict(
        &self,
        texts: &[BlindText],
        assignment: &mut Assignment,
    ) -> Result<Vec<Vec<Predictions>>, Error> {
        let model = &Model::load(assignment.inputs.get(MODEL)?, assignment.backend)?;
        let tagger = &mut Tagger { model, training: &self.training };
        Ok(vec![assignment.label(tagger, texts, self.prediction.n_best)?])
    }
}
