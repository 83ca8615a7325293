use evalatin::corpus::{Sentence, TrainingData};
use evalatin::system::System;
use tch::Tensor;

use crate::nn::{Mode, Parameters};

/// A system that learns by gradient descent.
pub trait Trainable: System {
    /// What a batch is made of.
    type Example: Sync;

    /// Some examples as plain arrays.
    type Batch: Send;

    /// The weights.
    fn parameters(&self) -> &Parameters;

    /// The examples that some sentences give.
    fn examples(&self, sentences: &[Sentence]) -> Vec<Self::Example>;

    /// The examples to learn from, if they differ by corpus.
    fn training_examples(&self, data: &TrainingData) -> Vec<Self::Example> {
        self.examples(&data.train)
    }

    /// The probability that an epoch draws an example.
    fn share(&self, _example: &Self::Example) -> f64 {
        1.0
    }

    /// How much an example counts towards a batch's size, and in a mean loss.
    fn size(_example: &Self::Example) -> usize {
        1
    }

    /// Examples for one later epoch, if the system makes them anew from its present weights.
    fn fresh_examples(&self, _sentences: &[Sentence]) -> Option<Vec<Self::Example>> {
        None
    }

    /// A batch draws its examples from one bucket, or from two that adjoin.
    fn bucket(_example: &Self::Example) -> usize {
        0
    }

    /// The seeds for one batch, if making it draws random numbers.
    fn seeds(&self, _mode: Mode) -> Vec<u64> {
        Vec::new()
    }

    /// Makes a batch of examples and their [`seeds`](Self::seeds), on any thread.
    fn batcher(&self) -> impl Fn(&[&Self::Example], &[u64]) -> Self::Batch + Sync;

    /// The mean loss of a batch's examples.
    fn batch_loss(&self, batch: &Self::Batch, mode: Mode) -> Tensor;

    /// The same, with the batch made on this thread.
    fn loss(&self, examples: &[&Self::Example], mode: Mode) -> Tensor {
        self.batch_loss(&self.batcher()(examples, &self.seeds(mode)), mode)
    }
}
