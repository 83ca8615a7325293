//! The network of Bacon's tagger. All else of it is in [`evalatin::architecture::bacon`].

mod network;
mod tagger;

use evalatin::architecture::bacon::{Bacon, BaconPrediction, GRAPHEME_VECTORS, WORD_VECTORS};
use evalatin::corpus::{BlindText, TrainingData};
use evalatin::runtime::protocol::MODEL;
use evalatin::submission::{Predictions, Training};
use evalatin::vectors::Vectors;

pub use self::network::BaconLayers;
pub use self::tagger::{Tagger, pretrained};
use crate::Error;
use crate::neural::{Assignment, Neural};

/// Bacon's network with its vocabulary and tags.
pub type Model = crate::Model<BaconLayers>;

impl Neural for Bacon {
    fn train(&self, data: &TrainingData, assignment: &mut Assignment) -> Result<Training, Error> {
        let words = &Vectors::load(assignment.inputs.get(WORD_VECTORS)?)?;
        let graphemes = &Vectors::load(assignment.inputs.get(GRAPHEME_VECTORS)?)?;
        let model =
            &pretrained(&self.network, data, words, graphemes, assignment.seed, assignment.backend);
        let training =
            assignment.fit(&mut Tagger::with_fasttext(model, words), data, &self.schedule)?;
        model.save(assignment.folder)?;
        Ok(training)
    }

    fn predict(
        &self,
        texts: &[BlindText],
        assignment: &mut Assignment,
    ) -> Result<Vec<Vec<Predictions>>, Error> {
        let model = &Model::load(assignment.inputs.get(MODEL)?, assignment.backend)?;
        let words = &Vectors::load(assignment.inputs.get(WORD_VECTORS)?)?;
        let BaconPrediction { unseen, draws, n_best } = self.prediction;
        let label = |draw| {
            let tagger = &mut Tagger::for_draw(model, unseen, words, assignment.seed, draw);
            assignment.label(tagger, texts, n_best)
        };
        (0..draws.get()).map(label).collect()
    }
}
