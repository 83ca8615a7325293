use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, Sentence, Task, TrainingData};
use evalatin::joint::{CANDIDATES, Lesson};
use evalatin::random::stream;
use evalatin::recipe::JointTraining;
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};
use tch::{Device, Kind, Tensor};

use super::Model;
use super::network::{Input, matrix};
use crate::nn::{Mode, Parameters, upload};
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
        Task::ALL.to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let (Model { labeller, parameters, members, .. }, _no_graph) =
            (self.model, tch::no_grad_guard());
        labeller.label(text, n_best, |batch| {
            let input = Input::new(&batch, parameters.device);
            let each: Vec<_> =
                members.iter().map(|member| member.forward(&input, Mode::Evaluate).exp()).collect();
            let mean = Tensor::stack(&each, 0).mean_dim(0, false, Kind::Float);
            mean.view(-1).try_into().map_err(SystemError::failed)
        })
    }
}

impl Trainable for Tagger<'_> {
    type Example = Lesson;

    fn parameters(&self) -> &Parameters {
        &self.model.parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Lesson> {
        sentences.iter().filter_map(|sentence| self.model.labeller.lesson(0, sentence)).collect()
    }

    fn training_examples(&self, data: &TrainingData) -> Vec<Lesson> {
        data.by_corpus()
            .filter_map(|(corpus, sentence)| self.model.labeller.lesson(corpus, sentence))
            .collect()
    }

    fn share(&self, lesson: &Lesson) -> f64 {
        if lesson.corpus == 0 { 1.0 } else { self.training.corpora_share.get() }
    }

    fn size(lesson: &Lesson) -> usize {
        lesson.words()
    }

    /// Few steps of the LSTM are then spent on the last words of one long sentence.
    fn bucket(lesson: &Lesson) -> usize {
        lesson.words() / 4
    }

    /// The cross-entropy of the pair of lemma and tag, averaged over words and members.
    fn loss(&self, lessons: &[&Lesson], mode: Mode) -> Tensor {
        let Model { labeller, parameters: Parameters { device, .. }, members, .. } = self.model;
        let losses = members.iter().map(|member| {
            let (batch, targets) = match mode {
                Mode::Evaluate => labeller.exam(lessons),
                Mode::Train(_) => {
                    // The training loop seeds libtorch's generator, and this one follows from it.
                    let seed =
                        Tensor::randint(i64::MAX, [], (Kind::Int64, Device::Cpu)).int64_value(&[]);
                    labeller.exercise(lessons, self.training, &mut stream(seed as u64, 0))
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
