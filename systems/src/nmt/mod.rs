//! The networks of Wu & Nicolai's NMT baseline. All else of it is in [`evalatin::architecture::nmt`].

mod decoder;
mod encoder;
mod network;
mod translator;

use std::num::NonZeroUsize;
use std::slice;

use evalatin::architecture::nmt::{Description, Nmt, Pieces, TASKS};
use evalatin::corpus::{BlindText, Task, TrainingData};
use evalatin::runtime::protocol::MODEL;
use evalatin::submission::{Predictions, Training};

pub use self::network::NmtLayers;
pub use self::translator::Translator;
use crate::Error;
use crate::neural::{Assignment, Neural};

/// The network for one task, with its pieces and its targets. Its folder is named after the task.
pub type Model = crate::Model<NmtLayers>;

impl Neural for Nmt {
    fn train(&self, data: &TrainingData, assignment: &mut Assignment) -> Result<Training, Error> {
        let task = assignment.task.ok_or(Error::UnknownJob)?;
        // Each task's job learns the same pieces, which takes seconds.
        let pieces = Pieces::learn(&data.train, self.network.pieces.get());
        let description = match task {
            Task::Lemma => Description::of_lemmas(&self.network, pieces, &data.train),
            Task::Pos => Description::of_tags(&self.network, pieces, &data.train),
            _ => return Err(Error::UnknownJob),
        };
        let model = Model::new(description, assignment.seed, assignment.backend);
        let greedy = &mut Translator { models: slice::from_ref(&model), beam: NonZeroUsize::MIN };
        let training = assignment.fit(greedy, data, &self.schedule_for(task))?;
        model.save(assignment.folder)?;
        Ok(training)
    }

    fn predict(
        &self,
        texts: &[BlindText],
        assignment: &mut Assignment,
    ) -> Result<Vec<Vec<Predictions>>, Error> {
        let folder = assignment.inputs.get(MODEL)?;
        let models =
            TASKS.map(|task| Model::load(&folder.join(task.to_string()), assignment.backend));
        let models = &models.into_iter().collect::<Result<Vec<_>, _>>()?;
        let translator = &mut Translator { models, beam: self.prediction.beam };
        Ok(vec![assignment.label(translator, texts, self.prediction.n_best)?])
    }
}
