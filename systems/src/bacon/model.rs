use std::collections::BTreeSet;
use std::path::Path;

use evalatin::corpus::{TrainingData, Upos};
use evalatin::recipe::BaconNetwork;
use evalatin::storage::{FileError, Format};
use evalatin::vectors::Vectors;
use evalatin::vectors::graphemes::{INVENTORY, key};
use serde::{Deserialize, Serialize};
use tch::{Device, Kind, Tensor};

use super::network::Network;
use crate::nn::Parameters;

/// The grapheme table has a row for each symbol, and after those one for any other.
const OTHER_GRAPHEME: usize = INVENTORY.len();

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Description {
    format: Format<1>,
    network: BaconNetwork,
    pub(super) word_width: i64,
    grapheme_width: i64,
    /// The mean and the standard deviation of the word table's values before training.
    pub(super) word_spread: (f64, f64),
    /// Sorted.
    pub(super) tags: Vec<Upos>,
    /// The key of each row of the word table, sorted.
    pub(super) vocabulary: Vec<String>,
}

/// Bacon's network with its vocabulary and tags.
#[derive(Debug)]
pub struct Model {
    pub(super) description: Description,
    pub(super) parameters: Parameters,
    pub(super) network: Network,
}

impl Model {
    /// An untrained model whose tables hold the pretrained vectors.
    ///
    /// As in his code, the vocabulary takes in the validation sentences' words. Training never
    /// reaches their rows, which thus keep their fastText vectors.
    pub fn new(
        settings: &BaconNetwork,
        data: &TrainingData,
        words: &Vectors,
        graphemes: &Vectors,
        seed: u64,
        device: Device,
    ) -> Self {
        let all_words = || data.train.iter().chain(&data.validation).flatten();
        let vocabulary =
            Vec::from_iter(all_words().map(|word| key(&word.form)).collect::<BTreeSet<_>>());
        let word_table = table(words, &vocabulary);
        let symbols: Vec<_> = INVENTORY.chars().map(String::from).chain([String::new()]).collect();
        let description = Description {
            format: Format,
            network: settings.clone(),
            word_width: words.width() as i64,
            grapheme_width: graphemes.width() as i64,
            word_spread: (
                word_table.mean(Kind::Double).double_value(&[]),
                word_table.std(false).double_value(&[]),
            ),
            tags: Vec::from_iter(all_words().map(|word| word.upos).collect::<BTreeSet<_>>()),
            vocabulary,
        };
        tch::manual_seed(seed as i64);
        Self::assemble(description, word_table, table(graphemes, &symbols), device)
    }

    /// Reads the model in a folder, whichever device trained it.
    pub fn load(folder: &Path, device: Device) -> Result<Self, FileError> {
        let description: Description = Parameters::description(folder)?;
        let zeros =
            |rows: usize, width| Tensor::zeros([rows as i64, width], (Kind::Float, Device::Cpu));
        let words = zeros(description.vocabulary.len(), description.word_width);
        let graphemes = zeros(OTHER_GRAPHEME + 1, description.grapheme_width);
        let model = Self::assemble(description, words, graphemes, device);
        model.parameters.load(folder)?;
        Ok(model)
    }

    /// Writes the model into a folder.
    pub fn save(&self, folder: &Path) -> Result<(), FileError> {
        self.parameters.save(folder, &self.description)
    }

    fn assemble(
        description: Description,
        words: Tensor,
        graphemes: Tensor,
        device: Device,
    ) -> Self {
        let mut parameters = Parameters::new(device);
        let network = Network::new(
            &mut parameters,
            &description.network,
            words,
            graphemes,
            description.tags.len() as i64,
        );
        Self { description, parameters, network }
    }
}

fn table(vectors: &Vectors, keys: &[String]) -> Tensor {
    let values: Vec<f32> = keys.iter().flat_map(|key| vectors.vector(key)).collect();
    Tensor::from_slice(&values).view([-1, vectors.width() as i64])
}
