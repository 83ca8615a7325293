//! The network of Wu & Nicolai's transducer. All else of it is in
//! [`evalatin::architecture::transducer`].

mod analyser;
mod input;
mod network;
mod search;
mod tag_decoder;

use std::num::NonZeroUsize;

use evalatin::architecture::transducer::{Description, Transducer};
use evalatin::corpus::{BlindText, TrainingData};
use evalatin::runtime::protocol::MODEL;
use evalatin::submission::{Predictions, Training};

pub use self::analyser::Analyser;
pub use self::network::TransducerLayers;
use crate::Error;
use crate::neural::{Assignment, Neural};

/// A transducer's network, with its characters, actions and tags.
pub type Model = crate::Model<TransducerLayers>;

impl Neural for Transducer {
    fn train(&self, data: &TrainingData, assignment: &mut Assignment) -> Result<Training, Error> {
        let model =
            &Model::new(Description::new(&self.network, data), assignment.seed, assignment.backend);
        let greedy = &mut Analyser { model, beam: NonZeroUsize::MIN };
        let training = assignment.fit(greedy, data, &self.schedule)?;
        model.save(assignment.folder)?;
        Ok(training)
    }

    fn predict(
        &self,
        texts: &[BlindText],
        assignment: &mut Assignment,
    ) -> Result<Vec<Vec<Predictions>>, Error> {
        let model = &Model::load(assignment.inputs.get(MODEL)?, assignment.backend)?;
        let analyser = &mut Analyser { model, beam: self.prediction.beam };
        Ok(vec![assignment.label(analyser, texts, self.prediction.n_best)?])
    }
}
