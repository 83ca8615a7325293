use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::architecture::network::beam::BeamSearch;
use crate::architecture::network::{OptimiserKind, Schedule};
use crate::corpus::Task;
use crate::dataset::Fraction;

/// OpenNMT gives Adam this epsilon, which is a tenth of PyTorch's.
const OPENNMT_EPSILON: f64 = 1e-9;

/// The settings of Wu & Nicolai's NMT baseline. Its lemma model and its tag model share them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nmt {
    /// The network.
    pub network: NmtNetwork,
    /// The training loop.
    pub schedule: Schedule,
    /// Where the tag model differs.
    pub tags: NmtTags,
    /// What applies only after training.
    pub prediction: BeamSearch,
}

impl Nmt {
    /// The schedule of one task's model.
    pub fn schedule_for(&self, task: Task) -> Schedule {
        let share = if task == Task::Pos { self.tags.epoch_share.get() } else { 1.0 };
        let epochs = (self.schedule.max_epochs.get() as f64 * share).ceil() as usize;
        let is_adam = self.schedule.optimiser == OptimiserKind::Adam;
        Schedule {
            max_epochs: NonZeroUsize::new(epochs).unwrap_or(NonZeroUsize::MIN),
            epsilon: self.schedule.epsilon.or(is_adam.then_some(OPENNMT_EPSILON)),
            ..self.schedule.clone()
        }
    }
}

/// Where the tag model differs from the lemma model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NmtTags {
    /// The share of the schedule's `max_epochs` that it gets.
    pub epoch_share: Fraction,
}

/// The sizes of an encoder-decoder with attention.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NmtNetwork {
    /// The most pieces that forms and lemmas are cut into.
    pub pieces: NonZeroUsize,
    /// The width of a piece's embedding.
    pub embeddings: NonZeroUsize,
    /// Units in each layer.
    pub hidden: NonZeroUsize,
    /// Layers of the encoder, and of the decoder.
    pub layers: NonZeroUsize,
    /// Dropout between layers, and on the attention's output.
    pub dropout: Fraction,
}
