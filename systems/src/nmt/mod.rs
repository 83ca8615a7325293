//! The networks of Wu & Nicolai's NMT baseline, and its pieces. All else of it is in
//! [`evalatin::architecture::nmt`].

mod decoder;
mod network;
mod pieces;
mod translator;

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::slice;

use evalatin::architecture::nmt::{Description, Nmt, TASKS};
use evalatin::corpus::{BlindText, TrainingData};
use evalatin::runtime::protocol::{Event, MODEL};
use evalatin::storage::At;
use evalatin::submission::{Predictions, Training};

pub use self::network::NmtLayers;
pub use self::pieces::UnigramPieces;
pub use self::translator::Translator;
use crate::Error;
use crate::neural::{Assignment, Neural};
use crate::train::train;

/// The network for one task, with its pieces and its targets. Its folder is named after the task.
pub type Model = crate::Model<NmtLayers>;

impl Neural for Nmt {
    fn train(&self, data: &TrainingData, assignment: &mut Assignment) -> Result<Training, Error> {
        let Assignment { seed, backend, folder, report, .. } = assignment;
        let pieces = UnigramPieces::learn(&data.train, self.network.pieces)?;
        let mut trainings = BTreeMap::new();
        for describe in [Description::of_lemmas, Description::of_tags] {
            let model =
                Model::new(describe(&self.network, pieces.clone(), &data.train), *seed, *backend);
            let task = model.description.task();
            let folder = &folder.join(task.to_string());
            fs::create_dir_all(folder).at(folder)?;
            report(Event::Note(format!("starting on the {task} model")))?;
            let greedy =
                &mut Translator { models: slice::from_ref(&model), beam: NonZeroUsize::MIN };
            trainings.insert(
                task,
                train(greedy, data, &self.schedule_for(task), *seed, folder, *report)?,
            );
            model.save(folder)?;
        }
        Ok(Training::of_models(trainings))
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
