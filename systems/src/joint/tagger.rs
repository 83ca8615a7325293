use std::num::NonZeroUsize;

use evalatin::architecture::joint::{
    Batch, CANDIDATES, CELLS, Example, FeatureOutput, JointTraining, Output, Targets,
};
use evalatin::corpus::{BlindText, Sentence, Task, TrainingData};
use evalatin::random::stream;
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};
use tch::{Device, Kind, Tensor};

use super::Model;
use super::network::{Input, Member};
use crate::nn::{Mode, Parameters, matrix, on_host, upload};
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
        labeller.label(text, n_best, labeller.lexicon.conventions(), |batch| {
            Ok(output(&network.0, &batch, parameters.device))
        })
    }
}

/// The mean of the members' probabilities, and their features for the likeliest cells.
fn output(members: &[Member], batch: &Batch, device: Device) -> Output {
    let mode = Mode::Evaluate;
    let input = Input::new(batch, device);
    let readings = Vec::from_iter(members.iter().map(|member| member.forward(&input, mode)));
    let each = Vec::from_iter(readings.iter().map(|reading| &reading.log_probabilities));
    let mean = Tensor::stack(&each, 0).exp().mean_dim(0, false, Kind::Float);
    let features = input.inflections.is_some().then(|| {
        let choices = batch.choices as i64;
        let (_, cells) = mean.view([-1, CELLS as i64]).topk(choices, 1, true, true);
        let cells = cells.view(-1);
        let words = Tensor::arange(cells.size()[0], (Kind::Int64, device))
            .divide_scalar_mode(choices, "floor");
        let layers = members.iter().flat_map(|member| &member.features);
        let (queries, tables): (Vec<_>, Vec<_>) = layers
            .zip(&readings)
            .map(|(layers, reading)| {
                (layers.queries(&input, reading, [&words, &cells], mode), layers.table())
            })
            .unzip();
        FeatureOutput {
            cells: on_host(&cells),
            queries: on_host(&Tensor::cat(&queries, 1)),
            table: on_host(&Tensor::cat(&tables, 1)),
        }
    });
    Output { probabilities: on_host(&mean), features }
}

/// The cross-entropy of the pair of lemma and tag, and of the features given that pair.
fn member_loss(
    member: &Member,
    batch: &Batch,
    targets: &Targets,
    device: Device,
    mode: Mode,
) -> Tensor {
    let input = Input::new(batch, device);
    let reading = member.forward(&input, mode);
    let tags =
        upload(&targets.tags, device).view([-1, 1, 1]).expand([-1, CANDIDATES as i64, 1], false);
    let with_tag = reading.log_probabilities.gather(2, &tags, false).squeeze_dim(2);
    let of_pairs = (with_tag + matrix(&targets.slots, device)).logsumexp(1, false);
    let features = &targets.features;
    let Some(layers) = &member.features else { return -of_pairs.mean(Kind::Float) };
    let mut sum = of_pairs.dot(&upload(&targets.weights, device));
    if !features.words.is_empty() {
        let choices = [&features.words, &features.cells].map(|list| upload(list, device));
        let queries = layers.queries(&input, &reading, choices.each_ref(), mode);
        let right = layers.log_probabilities(&queries, mode).gather(
            1,
            &matrix(&features.bundles, device),
            false,
        );
        sum += (right + matrix(&features.padding, device)).logsumexp(1, false).sum(Kind::Float);
    }
    sum / -(targets.tags.len() as f64)
}

impl Trainable for Tagger<'_> {
    type Example = Example;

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

    /// The mean over words and members.
    fn loss(&self, examples: &[&Example], mode: Mode) -> Tensor {
        let Model { description, parameters: Parameters { device, .. }, network } = self.model;
        let labeller = &description.labeller;
        let losses = network.0.iter().map(|member| {
            let (batch, targets) = match mode {
                Mode::Evaluate => labeller.evaluation_batch(examples),
                Mode::Train(_) => {
                    // The training loop seeds libtorch's generator, and this one follows from it.
                    let seed =
                        Tensor::randint(i64::MAX, [], (Kind::Int64, Device::Cpu)).int64_value(&[]);
                    labeller.training_batch(examples, self.training, &mut stream(seed as u64, 0))
                }
            };
            member_loss(member, &batch, &targets, *device, mode)
        });
        Tensor::stack(&Vec::from_iter(losses), 0).mean(Kind::Float)
    }
}
