use std::num::NonZeroUsize;

use evalatin::architecture::joint::{CANDIDATES, Example, JointTraining, TASKS};
use evalatin::corpus::{BlindText, Sentence, Task, TrainingData};
use evalatin::random::stream;
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};
use tch::{Device, Kind, Tensor};

use super::Model;
use super::network::Input;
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
        TASKS.to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let _no_grad = tch::no_grad_guard();
        let Model { description, parameters, network } = self.model;
        description.labeller.label(text, n_best, |batch| {
            let input = Input::new(&batch, parameters.device);
            let each: Vec<_> = network
                .0
                .iter()
                .map(|member| member.forward(&input, Mode::Evaluate).exp())
                .collect();
            let mean = Tensor::stack(&each, 0).mean_dim(0, false, Kind::Float);
            Ok(on_host(&mean))
        })
    }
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

    /// The cross-entropy of the pair of lemma and tag, averaged over words and members.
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
            let tags = upload(&targets.tags, *device)
                .view([-1, 1, 1])
                .expand([-1, CANDIDATES as i64, 1], false);
            let with_tag =
                member.forward(&Input::new(&batch, *device), mode).gather(2, &tags, false);
            -(with_tag.squeeze_dim(2) + matrix(&targets.slots, *device))
                .logsumexp(1, false)
                .mean(Kind::Float)
        });
        Tensor::stack(&Vec::from_iter(losses), 0).mean(Kind::Float)
    }
}
