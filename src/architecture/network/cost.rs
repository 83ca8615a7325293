//! A network as a learner: the worker does its steps, and its size tells what they cost.

use super::Schedule;
use crate::architecture::Request;
use crate::architecture::learner::{Learner, Revisions};
use crate::corpus::{BlindText, TrainingData};
use crate::plan::{Place, Site, StepError};
use crate::runtime::protocol::Work;

/// Multiply-adds a second in a forward pass, with all else that goes on: an AMD EPYC (Zen 3) in fp32.
const FORWARD_RATE: f64 = 22e9;
/// Weights a second that an optimiser updates on that CPU.
const UPDATE_RATE: f64 = 0.8e9;
/// Training keeps five numbers for each weight, so this takes 6 GB. `nmt` has 28 million.
const MAX_WEIGHTS: f64 = 300e6;

/// The size of a network.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) multiply_adds_per_word: f64,
    pub(crate) weights: f64,
    /// The mean length of what a schedule's `batch_size` counts.
    pub(crate) words_per_example: f64,
}

impl Cost {
    /// What is wrong with sizes that are each within their limit, if anything.
    fn fault(self) -> Option<String> {
        let [weights, limit] = [self.weights, MAX_WEIGHTS].map(|count| count / 1e6);
        (weights > limit).then(|| {
            format!("the network would have some {weights:.0} million weights, over the limit of {limit} million; make it smaller")
        })
    }
}

/// The weights of an LSTM, which are also its multiply-adds for one item.
pub(crate) fn lstm_weights(input: usize, hidden: usize) -> f64 {
    4.0 * hidden as f64 * (input + hidden) as f64
}

#[derive(Debug)]
pub(crate) struct InWorker {
    pub(crate) revisions: Revisions,
    pub(crate) cost: Cost,
    pub(crate) schedule: Schedule,
}

impl InWorker {
    /// What is wrong with its schedule or its size, if anything.
    pub(crate) fn fault(&self) -> Option<String> {
        self.schedule.fault().map(String::from).or_else(|| self.cost.fault())
    }
}

impl Learner for InWorker {
    fn revisions(&self) -> Revisions {
        self.revisions
    }

    fn place(&self) -> Place {
        Place::Worker
    }

    /// For all the epochs that it is allowed.
    fn training_seconds(&self, words: f64) -> f64 {
        // The backward pass costs twice the forward one.
        let passes = 3.0 * self.cost.multiply_adds_per_word / FORWARD_RATE;
        let words_per_batch = self.cost.words_per_example * self.schedule.batch_size.get() as f64;
        let updates = self.cost.weights / UPDATE_RATE / words_per_batch;
        self.schedule.max_epochs.get() as f64 * words * (passes + updates)
    }

    fn prediction_seconds(&self, words: f64) -> f64 {
        // The worker takes about a second to start and to load.
        1.0 + words * self.cost.multiply_adds_per_word / FORWARD_RATE
    }

    fn train(&self, request: &Request, data: &TrainingData, site: &Site) -> Result<(), StepError> {
        site.delegate(&request.settings, Work::Train(data.clone()))
    }

    fn predict(
        &self,
        request: &Request,
        texts: &[BlindText],
        site: &Site,
    ) -> Result<(), StepError> {
        site.delegate(&request.settings, Work::Predict(texts.to_vec()))
    }
}
