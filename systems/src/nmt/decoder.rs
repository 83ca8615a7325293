//! The decoder, a step at a time.

use std::ops::Range;

use evalatin::architecture::network::Rows;
use evalatin::architecture::nmt::{Moves, Search, Written};
use tch::{Kind, Tensor};

use super::network::NmtLayers;
use crate::nn::{Memory, Mode, Reused, Spans, Stepper, UploadBuffer, Uploaded, embedded, on_host};

/// The decoder on its way along some paths.
#[derive(Debug)]
pub(super) struct Decoder<'a> {
    network: &'a NmtLayers,
    mode: Mode,
    /// The encoder's states: `[pieces, hidden]`, one source after another.
    encoded: Tensor,
    /// Those that each path attends to.
    memory: Option<Memory>,
    layers: Vec<Stepper>,
    feeding: Reused,
    attention: Reused,
    combination: Reused,
    /// Each layer's hidden and cell state: `[paths, hidden]`.
    states: Vec<[Tensor; 2]>,
    /// What the last targets were chosen from. There is none before the first step.
    attentional: Option<Tensor>,
}

/// [`Moves`] on a device. A part is none where the paths are those of the step before.
#[derive(Debug)]
pub(super) struct Step {
    parents: Option<Uploaded>,
    spans: Option<Spans>,
}

impl Step {
    /// `before` has the spans of the step before, if there is one.
    pub(super) fn new(
        uploads: &UploadBuffer,
        moves: &Moves,
        before: Option<&[Range<usize>]>,
    ) -> Self {
        let has_same_spans = before == Some(&moves.spans);
        let has_same_rows =
            has_same_spans && moves.parents.iter().copied().eq(0..moves.spans.len());
        Self {
            parents: (!has_same_rows).then(|| uploads.indices(&moves.parents)),
            spans: (!has_same_spans).then(|| Spans::new(uploads, &moves.spans)),
        }
    }
}

impl<'a> Decoder<'a> {
    /// It starts from the last state of each of the encoder's layers.
    pub(super) fn new(
        network: &'a NmtLayers,
        encoded: Tensor,
        states: Vec<[Tensor; 2]>,
        mode: Mode,
    ) -> Self {
        Self {
            network,
            mode,
            encoded,
            memory: None,
            feeding: Reused::new(&network.feeding, None, mode),
            attention: Reused::new(&network.attention, None, mode),
            combination: Reused::new(&network.combination, None, mode),
            layers: network.decoder.iter().map(|layer| Stepper::new(layer, mode)).collect(),
            states,
            attentional: None,
        }
    }

    /// The first layer's shares of the gates from what some paths wrote last: `[paths, 4 × hidden]`.
    pub(super) fn shares(&self, [targets, previous]: &[Uploaded; 2]) -> Tensor {
        let targets = embedded(&self.network.targets, targets, self.network.backend);
        self.layers[0].project(&targets).index_select(0, previous)
    }

    /// Takes one step, and gives the attentional states `[paths, hidden]`.
    pub(super) fn step(&mut self, shares: &Tensor, step: &Step) -> Tensor {
        let dropout = |values: &Tensor| self.mode.dropout(values, self.network.dropout);
        let of_parents = |tensor: &Tensor| match &step.parents {
            Some(parents) => tensor.index_select(0, parents),
            None => tensor.shallow_clone(),
        };
        let fed = match &self.attentional {
            Some(attentional) => of_parents(attentional),
            None => shares.narrow(1, 0, self.encoded.size()[1]).zeros_like(),
        };
        let mut shares = self.feeding.times_plus(&fed, shares);
        let mut states = Vec::<[Tensor; 2]>::new();
        for (layer, before) in self.layers.iter().zip(&self.states) {
            if let Some([below, _]) = states.last() {
                shares = layer.project(&dropout(below));
            }
            states.push(layer.step(&shares, &before.each_ref().map(of_parents)));
        }
        if let Some(spans) = &step.spans {
            self.memory = Some(Memory::new(&self.encoded, spans));
        }
        let [top, _] = &states[states.len() - 1];
        let memory = self.memory.as_ref().expect("the first step has spans");
        let context = memory.attend(&self.attention.times(top));
        let attentional =
            dropout(&self.combination.times(&Tensor::cat(&[&context, top], 1)).tanh());
        self.states = states;
        self.attentional.insert(attentional).shallow_clone()
    }

    /// The log-probabilities `[paths, targets]` that attentional states give.
    pub(super) fn choose(&self, attentional: &Tensor) -> Tensor {
        self.network.generator.forward(attentional, self.mode).log_softmax(1, Kind::Float)
    }
}

pub(super) fn send(uploads: &UploadBuffer, written: &Written) -> [Uploaded; 2] {
    [&written.targets, &written.previous].map(|list| uploads.indices(list))
}

impl Search for Decoder<'_> {
    fn advance(&mut self, moves: &Moves, written: &Written, count: usize) -> Rows<(usize, f32)> {
        let uploads = UploadBuffer::new(self.network.backend);
        let step = Step::new(&uploads, moves, None);
        let attentional = self.step(&self.shares(&send(&uploads, written)), &step);
        let scores = self.choose(&attentional);
        let width = scores.size()[1].min(count as i64);
        let (scores, targets) = scores.topk(width, 1, true, true);
        // One copy is one wait, and a float holds any target's number exactly.
        let pairs = on_host::<f32>(&Tensor::stack(&[targets.to_kind(Kind::Float), scores], 2));
        let pairs = pairs.as_chunks().0.iter().map(|&[target, score]| (target as usize, score));
        Rows { width: width as usize, values: pairs.collect() }
    }
}
