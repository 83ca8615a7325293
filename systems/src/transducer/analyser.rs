use std::num::NonZeroUsize;

use evalatin::architecture::transducer::{Batch, Context, Example, TASKS};
use evalatin::corpus::{BlindText, Sentence, Task};
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};
use tch::Tensor;

use super::Model;
use super::input::{PathInput, WordInput};
use crate::nn::{Mode, Parameters, UploadBuffer};
use crate::train::Trainable;

/// A [`Model`], and how widely it searches.
#[derive(Clone, Copy, Debug)]
pub struct Analyser<'a> {
    /// The model.
    pub model: &'a Model,
    /// The width of the beam; 1 is greedy.
    pub beam: NonZeroUsize,
}

impl System for Analyser<'_> {
    fn tasks(&self) -> Vec<Task> {
        TASKS.to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let _no_grad = tch::no_grad_guard();
        Ok(self.model.description.label(&self.model.network, text, self.beam, n_best))
    }
}

impl Trainable for Analyser<'_> {
    type Example = Example;
    type Batch = Batch;

    fn parameters(&self) -> &Parameters {
        &self.model.parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Example> {
        let examples = |sentence: &Sentence| {
            let gold: Vec<_> = sentence.iter().map(|word| word.upos()).collect();
            self.model.description.examples(sentence, &gold)
        };
        sentences.iter().flat_map(examples).collect()
    }

    /// Student forcing: the context is what the model now predicts, and the targets stay gold.
    fn fresh_examples(&self, sentences: &[Sentence]) -> Option<Vec<Example>> {
        let _no_grad = tch::no_grad_guard();
        let Model { description, network, .. } = self.model;
        (description.network.context == Context::Predicted).then(|| {
            let contexts = description.tags(network, &BlindText::of(sentences), self.beam);
            let pairs = sentences.iter().zip(&contexts);
            pairs.flat_map(|(sentence, context)| description.examples(sentence, context)).collect()
        })
    }

    /// Words of one length keep every step of the LSTMs full, and repeat often.
    fn bucket(example: &Example) -> usize {
        example.length()
    }

    fn batcher(&self) -> impl Fn(&[&Example], &[u64]) -> Batch + Sync {
        let description = &self.model.description;
        move |examples, _| description.batch(examples)
    }

    /// The mean loss of all actions in the batch. In a dual model each tag counts as one more action,
    /// as the end action that gives the tag does in a single one.
    fn batch_loss(&self, batch: &Batch, mode: Mode) -> Tensor {
        let network = &self.model.network;
        let uploads = &UploadBuffer::new(network.backend);
        let words = WordInput::new(uploads, &batch.words);
        let paths = PathInput::new(uploads, batch);
        let tagged = network.tag_input(uploads, &batch.words, &batch.examples);
        let actions = uploads.indices(&batch.actions);
        let tags = uploads.indices(&batch.tags);

        let encoded = &network.encode_words(&words, mode);
        let action_loss = network.follow(encoded, &paths, mode).nll_loss(&actions);
        let Some(tag_scores) = network.tag(encoded, tagged, mode) else { return action_loss };
        let tag_share = batch.tags.len() as f64 / (batch.actions.len() + batch.tags.len()) as f64;
        action_loss.lerp(&tag_scores.nll_loss(&tags), tag_share)
    }
}
