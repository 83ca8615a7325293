use std::ops::Range;

use evalatin::recipe::NmtNetwork;
use tch::{Kind, Tensor};

use crate::nn::{
    Linear, Lstm, Memory, Mode, Numbering, Parameters, Reused, Stepper, distinct, embedded,
    indices, rows, starts,
};

/// OpenNMT draws every weight uniformly within this bound.
const INITIAL_BOUND: f64 = 0.1;

/// A one-way LSTM encoder, and a decoder with Luong's general attention and input feeding.
#[derive(Debug)]
pub(super) struct Network {
    sources: Tensor,
    encoder: Vec<Lstm>,
    targets: Tensor,
    /// The weights by which the decoder's first layer reads the last step's attentional state.
    feeding: Tensor,
    decoder: Vec<Lstm>,
    attention: Tensor,
    combination: Tensor,
    generator: Linear,
    dropout: f64,
}

/// The decoder, ready to translate some sources.
#[derive(Debug)]
pub(super) struct Decoder<'a> {
    network: &'a Network,
    mode: Mode,
    /// The encoder's states: `[pieces, hidden]`, one source after another.
    states: Tensor,
    /// Each source's rows of `states`.
    spans: Vec<Range<usize>>,
    layers: Vec<Stepper>,
    feeding: Reused,
    attention: Reused,
    combination: Reused,
}

/// The decoder along some paths. Each tensor is `[paths, hidden]`.
#[derive(Debug)]
pub(super) struct State {
    layers: Vec<[Tensor; 2]>,
    /// What the next target is chosen from. There is none before the first step.
    pub(super) attentional: Option<Tensor>,
}

/// One path's next step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The index of its source among the [`Decoder`]'s.
    pub(super) source: usize,
    /// The row of the [`State`] that it goes on from.
    pub(super) parent: usize,
    /// The target that it wrote last.
    pub(super) previous: usize,
}

impl Network {
    pub(super) fn new(
        parameters: &mut Parameters,
        settings: &NmtNetwork,
        sources: usize,
        targets: usize,
    ) -> Self {
        let [width, hidden] = [settings.embeddings, settings.hidden].map(|size| size.get() as i64);
        let [encoder, decoder] = ["encoder", "decoder"].map(|name| {
            let layer = |index| {
                let input = if index == 0 { width } else { hidden };
                Lstm::new(parameters, &format!("{name}.{index}"), input, hidden)
            };
            (0..settings.layers.get()).map(layer).collect()
        });
        let mut matrix = |name, shape: [i64; 2]| parameters.uniform(name, &shape, 1);
        let network = Self {
            sources: matrix("sources", [sources as i64, width]),
            targets: matrix("targets", [targets as i64, width]),
            feeding: matrix("feeding", [4 * hidden, hidden]),
            attention: matrix("attention", [hidden, hidden]),
            combination: matrix("combination", [hidden, 2 * hidden]),
            generator: Linear::new(parameters, "generator", hidden, targets as i64),
            encoder,
            decoder,
            dropout: settings.dropout.get(),
        };
        parameters.redraw(INITIAL_BOUND);
        network
    }

    /// Runs the encoder. The decoder starts on each source from the last state of each of its layers.
    pub(super) fn encode(&self, sources: &[&[usize]], mode: Mode) -> (Decoder<'_>, State) {
        let starts = starts(sources.iter().map(|pieces| pieces.len())).into_iter();
        let spans: Vec<_> =
            starts.zip(sources).map(|(start, pieces)| start..start + pieces.len()).collect();
        let mut used = Numbering::default();
        let mut sequences: Vec<Vec<_>> = (sources.iter())
            .map(|pieces| pieces.iter().map(|&piece| [used.number(piece)]).collect())
            .collect();
        let (mut states, mut layers) =
            (embedded(&self.sources, &indices(used.items, self.sources.device())), Vec::new());
        for layer in &self.encoder {
            if !layers.is_empty() {
                states = mode.dropout(&states, self.dropout);
                sequences =
                    spans.iter().map(|span| span.clone().map(|row| [row]).collect()).collect();
            }
            let reading = layer.read([&states], &sequences, mode);
            states = reading.hidden(|_, length| 0..length);
            layers.push([reading.last_hidden(), reading.last_cell()]);
        }
        let [feeding, attention, combination] = [&self.feeding, &self.attention, &self.combination]
            .map(|weight| Reused::new(weight, mode));
        let decoder = Decoder {
            network: self,
            mode,
            states,
            spans,
            layers: self.decoder.iter().map(|layer| Stepper::new(layer, mode)).collect(),
            feeding,
            attention,
            combination,
        };
        (decoder, State { layers, attentional: None })
    }
}

impl Decoder<'_> {
    /// The state after one more step along each of some paths.
    pub(super) fn advance(&self, state: &State, steps: &[Step]) -> State {
        let dropout = |values: &Tensor| self.mode.dropout(values, self.network.dropout);
        let of_parents = |tensor: &Tensor| rows(tensor, steps.iter().map(|step| step.parent));
        let (used, numbers) = distinct(steps.iter().map(|step| step.previous));
        let used = indices(used, self.states.device());
        let written = self.layers[0].project(&embedded(&self.network.targets, &used));
        let fed = match &state.attentional {
            Some(attentional) => of_parents(attentional),
            None => self.states.narrow(0, 0, 1).zeros_like(),
        };
        let mut shares = rows(&written, numbers) + self.feeding.times(&fed);
        let mut layers = Vec::<[Tensor; 2]>::new();
        for (layer, before) in self.layers.iter().zip(&state.layers) {
            if let Some([below, _]) = layers.last() {
                shares = layer.project(&dropout(below));
            }
            layers.push(layer.step(&shares, &before.each_ref().map(of_parents)));
        }
        let [top, _] = &layers[layers.len() - 1];
        let spans: Vec<_> = steps.iter().map(|step| self.spans[step.source].clone()).collect();
        let context = Memory::new(&self.states, &spans).attend(&self.attention.times(top));
        let combined = self.combination.times(&Tensor::cat(&[&context, top], 1));
        State { layers, attentional: Some(dropout(&combined.tanh())) }
    }

    /// The log-probabilities `[paths, targets]` that attentional states give.
    pub(super) fn choose(&self, attentional: &Tensor) -> Tensor {
        self.network.generator.forward(attentional, self.mode).log_softmax(1, Kind::Float)
    }
}
