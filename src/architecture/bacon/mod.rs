//! Bacon's BiLSTM tagger, over fastText vectors and an LSTM of graphemes.
//!
//! [`Batch::new`] makes the network's input, and [`label`] its output into hypotheses, for the worker
//! and for ONNX alike.

mod batch;
mod corpus;
mod description;
pub mod graphemes;
mod onnx;
mod settings;

use serde_json::json;

pub use self::batch::{Batch, Example, Targets, UnseenVector, label};
pub use self::description::{Description, Inventory};
pub(super) use self::onnx::{ONNX_KIND, Tables};
pub use self::settings::{Bacon, BaconNetwork, BaconPrediction, CorpusSettings, Unseen};
use super::learner::Revisions;
use super::network::{Cost, InWorker, lstm_weights};
use super::raw::{CorpusStep, VectorsStep};
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::Task;
use crate::dataset::DataSettings;
use crate::submission::Modality;
use crate::vectors::{SkipGram, Unit};

/// It only tags.
pub const TASKS: [Task; 1] = [Task::Pos];

/// The input with the fastText vectors.
pub const WORD_VECTORS: &str = "word vectors";
/// The input with the word2vec vectors of graphemes.
pub const GRAPHEME_VECTORS: &str = "grapheme vectors";

const REVISIONS: Revisions = Revisions { training: 1, prediction: 1 };

impl Design for Bacon {
    fn tasks(&self) -> Option<&[Task]> {
        Some(&TASKS)
    }

    fn modality(&self, data: &DataSettings) -> Modality {
        Modality::of(data)
    }

    fn takes_seed(&self) -> bool {
        true
    }

    fn fault(&self) -> Option<String> {
        let BaconPrediction { draws, unseen, .. } = self.prediction;
        if draws.get() > 1 && unseen != Unseen::UntrainedRow {
            return Some(
                "several draws need `unseen = \"untrained-row\"`; nothing else is random".into(),
            );
        }
        self.learner().fault()
    }

    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError> {
        let corpus = CorpusStep::<corpus::Keys>::new(
            planner.dataset,
            self.corpus.share,
            &[],
            json!(self.corpus),
        )?;
        let words = corpus.words();
        let corpus = planner.plan.add(corpus);
        let mut vectors = |settings: &SkipGram, unit| {
            planner.plan.add(VectorsStep { settings: settings.clone(), unit, corpus, words })
        };
        let inputs = vec![
            (WORD_VECTORS, vectors(&self.word_vectors, Unit::Word)),
            (GRAPHEME_VECTORS, vectors(&self.grapheme_vectors, Unit::Grapheme)),
        ];
        planner.learn(request, self.learner(), inputs)
    }

    /// The other readings of an unseen word serve only to study his results.
    fn export(&self) -> Option<&dyn Export> {
        (self.prediction.unseen == Unseen::Fasttext).then_some(self)
    }
}

impl Bacon {
    fn learner(&self) -> InWorker {
        InWorker { revisions: REVISIONS, cost: self.cost(), schedule: self.schedule.clone() }
    }

    fn cost(&self) -> Cost {
        /// The distinct words of EvaLatin's training set, and the mean length of its sentences.
        const VOCABULARY: f64 = 43e3;
        const SENTENCE_WORDS: f64 = 18.0;
        let width = self.word_vectors.width.get();
        let hidden = self.network.hidden.get();
        let upper_layers = (self.network.layers.get() - 1) as f64;
        let layers =
            2.0 * (lstm_weights(width, hidden) + upper_layers * lstm_weights(2 * hidden, hidden));
        Cost {
            multiply_adds_per_word: layers,
            weights: layers + VOCABULARY * width as f64,
            words_per_example: SENTENCE_WORDS,
        }
    }
}
