use std::num::NonZeroUsize;

use evalatin::architecture::joint::{
    Batch, CELLS, Example, FeatureOutput, JointTraining, Output, Targets,
};
use evalatin::corpus::{BlindText, Sentence, Task, TrainingData};
use evalatin::random::stream;
use evalatin::runtime::Backend;
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};
use tch::{Device, Kind, Tensor};

use super::Model;
use super::loss::Labelled;
use super::network::Member;
use super::tensors::Input;
use crate::nn::{Mode, Parameters, UploadBuffer, on_host};
use crate::train::Trainable;

/// A [`Model`], and how it is trained.
#[derive(Clone, Copy, Debug)]
pub struct Tagger<'a> {
    /// The model.
    pub model: &'a Model,
    /// These play no part in prediction.
    pub training: &'a JointTraining,
}

impl System for Tagger<'_> {
    fn tasks(&self) -> Vec<Task> {
        self.model.description.labeller.lexicon.tasks().to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let _no_grad = tch::no_grad_guard();
        let Model { description, parameters, network } = self.model;
        let labeller = &description.labeller;
        labeller.label(text, n_best, labeller.lexicon.conventions(), parameters.backend, |batch| {
            Ok(output(&network.0, &batch, parameters.backend))
        })
    }
}

/// The mean of the members' probabilities, and their features for the likeliest cells.
fn output(members: &[Member], batch: &Batch, backend: Backend) -> Output {
    let mode = Mode::Evaluate;
    let input = Input::new(batch, &UploadBuffer::new(backend));
    let outputs = Vec::from_iter(members.iter().map(|member| member.forward(&input, mode)));
    let each = Vec::from_iter(outputs.iter().map(|output| &output.log_probabilities));
    let mean = Tensor::stack(&each, 0).exp().mean_dim(0, false, Kind::Float);
    let features = input.inflections.is_some().then(|| {
        let layers = members.iter().flat_map(|member| &member.features);
        let needs_cells = layers.clone().any(|layers| layers.needs_cells());
        let choices = if needs_cells { batch.choices as i64 } else { 1 };
        let (_, cells) = mean.view([-1, CELLS as i64]).topk(choices, 1, true, true);
        let cells = cells.view(-1);
        let words = Tensor::arange(cells.size()[0], (Kind::Int64, cells.device()))
            .divide_scalar_mode(choices, "floor");
        let (queries, tables): (Vec<_>, Vec<_>) = layers
            .zip(&outputs)
            .map(|(layers, output)| {
                (layers.queries(&input, output, [&words, &cells], mode), layers.decoding_table())
            })
            .unzip();
        FeatureOutput {
            cells: if needs_cells { on_host(&cells) } else { Vec::new() },
            queries: on_host(&Tensor::cat(&queries, 1)),
            table: on_host(&Tensor::cat(&tables, 1)),
        }
    });
    Output { probabilities: on_host(&mean), features }
}

impl Trainable for Tagger<'_> {
    type Example = Example;
    /// In training each member has its own, with other words hidden. Otherwise they share one.
    type Batch = Vec<(Batch, Targets)>;

    fn parameters(&self) -> &Parameters {
        &self.model.parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Example> {
        sentences
            .iter()
            .filter_map(|sentence| self.model.description.labeller.example(0, sentence))
            .collect()
    }

    fn training_examples(&self, data: &TrainingData) -> Vec<Example> {
        data.by_corpus()
            .filter_map(|(corpus, sentence)| {
                self.model.description.labeller.example(corpus, sentence)
            })
            .collect()
    }

    fn share(&self, example: &Example) -> f64 {
        if example.corpus == 0 { 1.0 } else { self.training.corpora_share.get() }
    }

    fn size(example: &Example) -> usize {
        example.words()
    }

    /// Few steps of the LSTM are then spent on the last words of one long sentence.
    fn bucket(example: &Example) -> usize {
        example.words() / 4
    }

    fn seeds(&self, mode: Mode) -> Vec<u64> {
        self.model.network.0.iter().filter(|_| mode != Mode::Evaluate).map(|_| seed()).collect()
    }

    fn batcher(&self) -> impl Fn(&[&Example], &[u64]) -> Self::Batch + Sync {
        let labeller = &self.model.description.labeller;
        let training = self.training;
        move |examples, seeds| match seeds {
            [] => vec![labeller.evaluation_batch(examples)],
            _ => seeds
                .iter()
                .map(|&seed| labeller.training_batch(examples, training, &mut stream(seed, 0)))
                .collect(),
        }
    }

    /// The mean over words and members.
    fn batch_loss(&self, batches: &Self::Batch, mode: Mode) -> Tensor {
        let uploads = UploadBuffer::new(self.model.parameters.backend);
        let batches = Vec::from_iter(batches.iter().map(|batch| Labelled::new(batch, &uploads)));
        let members = self.model.network.0.iter().zip(batches.iter().cycle());
        mean(members.map(|(member, batch)| batch.loss(member, mode)))
    }

    /// On a CPU, dropout draws from the generator that the seeds do, and a stored checkpoint goes on
    /// as it would have only if the two take turns.
    fn loss(&self, examples: &[&Example], mode: Mode) -> Tensor {
        let batcher = self.batcher();
        if mode == Mode::Evaluate {
            return self.batch_loss(&batcher(examples, &[]), mode);
        }
        let uploads = UploadBuffer::new(self.model.parameters.backend);
        let loss =
            |member| Labelled::new(&batcher(examples, &[seed()])[0], &uploads).loss(member, mode);
        mean(self.model.network.0.iter().map(loss))
    }
}

/// The training loop seeds libtorch's generator, and this follows from it.
fn seed() -> u64 {
    Tensor::randint(i64::MAX, [], (Kind::Int64, Device::Cpu)).int64_value(&[]) as u64
}

fn mean(losses: impl Iterator<Item = Tensor>) -> Tensor {
    Tensor::stack(&Vec::from_iter(losses), 0).mean(Kind::Float)
}
