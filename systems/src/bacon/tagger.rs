use std::num::NonZeroUsize;

use evalatin::architecture::bacon::graphemes::INVENTORY;
use evalatin::architecture::bacon::{
    BaconNetwork, Batch, Description, Example, Inventory, TASKS, Targets, Unseen, label,
};
use evalatin::corpus::{BlindText, Sentence, Task, TrainingData};
use evalatin::random::stream;
use evalatin::runtime::Backend;
use evalatin::storage::Format;
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};
use evalatin::vectors::Vectors;
use rand::Rng;
use rand_distr::StandardNormal;
use tch::{Kind, Reduction, Tensor};

use super::Model;
use crate::nn::{IGNORED_TARGET, Mode, Parameters, UploadBuffer, on_host};
use crate::train::Trainable;

/// An untrained model whose tables hold the pretrained vectors.
pub fn pretrained(
    network: &BaconNetwork,
    data: &TrainingData,
    words: &Vectors,
    graphemes: &Vectors,
    seed: u64,
    backend: Backend,
) -> Model {
    let table = |vectors: &Vectors, keys: &[String]| {
        let values: Vec<f32> = keys.iter().flat_map(|key| vectors.vector(key)).collect();
        Tensor::from_slice(&values).view([-1, vectors.width() as i64])
    };
    let inventory = Inventory::of(data);
    let word_table = table(words, &inventory.vocabulary);
    let symbols: Vec<_> = INVENTORY.chars().map(String::from).chain([String::new()]).collect();
    let mean = word_table.mean(Kind::Double).double_value(&[]);
    let deviation = word_table.std(false).double_value(&[]);
    let description = Description {
        format: Format,
        network: network.clone(),
        word_width: words.width(),
        grapheme_width: graphemes.width(),
        word_spread: (mean, deviation),
        inventory,
    };
    let model = Model::new(description, seed, backend);
    model.network.words.detach().copy_(&word_table);
    model.network.graphemes.detach().copy_(&table(graphemes, &symbols));
    model
}

/// A [`Model`], and what it does with words outside its vocabulary.
#[derive(Debug)]
pub struct Tagger<'a> {
    model: &'a Model,
    unseen: UnseenWords<'a>,
}

#[derive(Debug)]
enum UnseenWords<'a> {
    HaveTheirOwn(&'a Vectors),
    Share(Vec<f32>),
}

impl<'a> Tagger<'a> {
    /// Unseen words get their vector from `words`, the vectors that the model started from.
    pub fn with_fasttext(model: &'a Model, words: &'a Vectors) -> Self {
        Self { model, unseen: UnseenWords::HaveTheirOwn(words) }
    }

    /// The tagger that a recipe's `unseen` asks for, in the draw with this index.
    pub fn for_draw(
        model: &'a Model,
        unseen: Unseen,
        words: &'a Vectors,
        seed: u64,
        draw: usize,
    ) -> Self {
        let shared = match unseen {
            Unseen::Fasttext => return Self::with_fasttext(model, words),
            Unseen::Mean => on_host(&model.network.words.detach().mean_dim(0, false, Kind::Float)),
            // AllenNLP draws the rows that have no pretrained vector from this distribution. Since
            // no training word uses the row, drawing it now equals drawing it before training.
            Unseen::UntrainedRow => {
                let (mean, deviation) = model.description.word_spread;
                // Epochs count their streams up from 1, and draws count down from the end.
                let normal =
                    stream(seed, u64::MAX - draw as u64).sample_iter::<f64, _>(StandardNormal);
                let row = normal.take(model.description.word_width);
                row.map(|z| (mean + deviation * z) as f32).collect()
            }
        };
        Self { model, unseen: UnseenWords::Share(shared) }
    }
}

impl UnseenWords<'_> {
    fn vector(&self, key: &str) -> Vec<f32> {
        match self {
            UnseenWords::HaveTheirOwn(vectors) => vectors.vector(key),
            UnseenWords::Share(row) => row.clone(),
        }
    }
}

impl System for Tagger<'_> {
    fn tasks(&self) -> Vec<Task> {
        TASKS.to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let _no_grad = tch::no_grad_guard();
        let Model { description, network, parameters } = self.model;
        let unseen = |key: &str| self.unseen.vector(key);
        let backend = parameters.backend;
        let mut predictions =
            label(text, n_best, backend, &description.inventory, &unseen, |batch| {
                Ok::<_, SystemError>(on_host(
                    &network
                        .forward(batch, &UploadBuffer::new(backend), Mode::Evaluate)
                        .softmax(1, Kind::Double),
                ))
            })?;
        // Without rivals, a probability would only triple the size of a submission.
        for hypotheses in predictions.0.iter_mut().filter(|hypotheses| hypotheses.len() == 1) {
            hypotheses[0].probability = None;
        }
        Ok(predictions)
    }
}

impl Trainable for Tagger<'_> {
    type Example = Example;
    type Batch = (Batch, Targets);

    fn parameters(&self) -> &Parameters {
        &self.model.parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Example> {
        let inventory = &self.model.description.inventory;
        sentences.iter().map(|sentence| Example::new(sentence, inventory)).collect()
    }

    fn batcher(&self) -> impl Fn(&[&Example], &[u64]) -> Self::Batch + Sync {
        let inventory = &self.model.description.inventory;
        let unseen = &self.unseen;
        move |examples, _| Batch::with_targets(examples, inventory, &|key| unseen.vector(key))
    }

    /// Cross-entropy, averaged within each sentence and then over sentences.
    fn batch_loss(&self, (batch, targets): &Self::Batch, mode: Mode) -> Tensor {
        let Model { parameters, network, .. } = self.model;
        let uploads = &UploadBuffer::new(parameters.backend);
        let tags = uploads.indices(&targets.tags);
        let weights = uploads.list(&targets.weights);
        let label_smoothing = 0.0;
        let losses = network.forward(batch, uploads, mode).cross_entropy_loss(
            &tags,
            None::<Tensor>,
            Reduction::None,
            IGNORED_TARGET,
            label_smoothing,
        );
        losses.dot(&weights)
    }
}
