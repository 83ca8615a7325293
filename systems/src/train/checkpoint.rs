use std::io;
use std::path::Path;

use evalatin::storage::{At, FileError, Format, checkpoint};
use evalatin::submission::Epoch;
use serde::{Deserialize, Serialize};
use tch::Tensor;

use super::optimiser::Optimiser;
use crate::nn::{Parameters, Tensors};

/// The tensor that holds the [`SavedCourse`], as the bytes of its JSON.
const HISTORY: &str = "history";

#[derive(Serialize, Deserialize)]
struct SavedCourse {
    format: Format<1>,
    steps: u64,
    epochs: Vec<Epoch>,
}

/// All that training has reached, beside the weights. It is saved with them as one file, so that no
/// kill can leave the two at different epochs.
#[derive(Debug)]
pub(super) struct Checkpoint {
    pub(super) optimiser: Optimiser,
    pub(super) best_weights: Tensors,
    pub(super) epochs: Vec<Epoch>,
}

impl Checkpoint {
    /// Sets the weights from the file and returns the rest of it; without a file, the state at the start.
    pub(super) fn resume(path: &Path, parameters: &Parameters) -> Result<Self, FileError> {
        let weights = &parameters.tensors;
        let mut checkpoint = Self {
            optimiser: Optimiser::new(parameters),
            best_weights: weights.copied(),
            epochs: Vec::new(),
        };
        if path.exists() {
            let saved = Tensors::load(path)?;
            let json = saved.0.get(HISTORY).and_then(|bytes| Vec::<u8>::try_from(bytes).ok());
            let json = json.ok_or(io::Error::other("it is no checkpoint; delete it")).at(path)?;
            let history: SavedCourse = serde_json::from_slice(&json).at(path)?;
            checkpoint.tensors(weights).overwrite(&saved).at(path)?;
            (checkpoint.optimiser.steps, checkpoint.epochs) = (history.steps, history.epochs);
        }
        Ok(checkpoint)
    }

    pub(super) fn save(&self, path: &Path, weights: &Tensors) -> Result<(), FileError> {
        let history = SavedCourse {
            format: Format,
            steps: self.optimiser.steps,
            epochs: self.epochs.clone(),
        };
        let mut tensors = self.tensors(weights);
        tensors.0.insert(
            HISTORY.to_owned(),
            Tensor::from_slice(&serde_json::to_vec(&history).at(path)?),
        );
        checkpoint::save(path, |partial| tensors.write(partial))
    }

    /// Views of all tensors, under their names in the file.
    fn tensors(&self, weights: &Tensors) -> Tensors {
        let Optimiser { memory, squares, .. } = &self.optimiser;
        let groups = [
            ("weights", weights),
            ("best", &self.best_weights),
            ("memory", memory),
            ("squares", squares),
        ];
        let named = groups.into_iter().flat_map(|(group, tensors)| {
            tensors.0.iter().map(move |(name, tensor)| (format!("{group}/{name}"), tensor.detach()))
        });
        Tensors(named.collect())
    }
}
