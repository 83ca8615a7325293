use evalatin::architecture::network::Rows;
use evalatin::architecture::nmt::{Description, Moves, Scorer, Search, Sources};
use evalatin::runtime::Backend;
use tch::{Kind, Tensor};

use super::UnigramPieces;
use crate::Network;
use crate::nn::{Linear, Lstm, Memory, Mode, Parameters, Reused, Stepper, embedded, on_host, rows};

/// OpenNMT draws every weight uniformly within this bound.
const INITIAL_BOUND: f64 = 0.1;

/// A one-way LSTM encoder, and a decoder with Luong's general attention and input feeding.
#[derive(Debug)]
pub struct NmtLayers {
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
    backend: Backend,
}

/// The decoder on its way along some paths.
#[derive(Debug)]
pub(super) struct Decoder<'a> {
    network: &'a NmtLayers,
    mode: Mode,
    /// The encoder's states: `[pieces, hidden]`, one source after another.
    memory: Tensor,
    layers: Vec<Stepper>,
    feeding: Reused,
    attention: Reused,
    combination: Reused,
    /// Each layer's hidden and cell state: `[paths, hidden]`.
    states: Vec<[Tensor; 2]>,
    /// What the last targets were chosen from. There is none before the first step.
    attentional: Option<Tensor>,
}

impl Network for NmtLayers {
    type Description = Description<UnigramPieces>;

    fn new(description: &Self::Description, parameters: &mut Parameters) -> Self {
        let settings = &description.network;
        let sources = description.source_count();
        let targets = description.target_count();
        let width = settings.embeddings.get() as i64;
        let hidden = settings.hidden.get() as i64;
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
            backend: parameters.backend,
        };
        parameters.redraw(INITIAL_BOUND);
        network
    }
}

impl NmtLayers {
    /// Runs the encoder. The decoder starts on each source from the last state of each of its layers.
    pub(super) fn decoder(&self, sources: &Sources, mode: Mode) -> Decoder<'_> {
        // Above the first layer, each position has an input of its own.
        let positions = sources.spans.iter().map(|span| span.clone().map(|row| [row]).collect());
        let positions: Vec<_> = positions.collect();
        let mut memory = embedded(&self.sources, &sources.pieces, self.backend);
        let mut states = Vec::new();
        for layer in &self.encoder {
            let reading = if states.is_empty() {
                layer.read([&memory], &sources.sequences, mode)
            } else {
                layer.read([&mode.dropout(&memory, self.dropout)], &positions, mode)
            };
            memory = reading.hidden(|_, length| 0..length);
            states.push([reading.last_hidden(), reading.last_cell()]);
        }
        Decoder {
            network: self,
            mode,
            memory,
            feeding: Reused::new(&self.feeding, mode),
            attention: Reused::new(&self.attention, mode),
            combination: Reused::new(&self.combination, mode),
            layers: self.decoder.iter().map(|layer| Stepper::new(layer, mode)).collect(),
            states,
            attentional: None,
        }
    }
}

impl Decoder<'_> {
    /// Takes one step, and gives the attentional states `[paths, hidden]`.
    pub(super) fn step(&mut self, moves: &Moves) -> Tensor {
        let dropout = |values: &Tensor| self.mode.dropout(values, self.network.dropout);
        let of_parents = |tensor: &Tensor| rows(tensor, &moves.parents);
        let targets = embedded(&self.network.targets, &moves.targets, self.network.backend);
        let written = self.layers[0].project(&targets);
        let fed = match &self.attentional {
            Some(attentional) => of_parents(attentional),
            None => self.memory.narrow(0, 0, 1).zeros_like(),
        };
        let mut shares = rows(&written, &moves.previous) + self.feeding.times(&fed);
        let mut states = Vec::<[Tensor; 2]>::new();
        for (layer, before) in self.layers.iter().zip(&self.states) {
            if let Some([below, _]) = states.last() {
                shares = layer.project(&dropout(below));
            }
            states.push(layer.step(&shares, &before.each_ref().map(of_parents)));
        }
        let [top, _] = &states[states.len() - 1];
        let context = Memory::new(&self.memory, &moves.spans).attend(&self.attention.times(top));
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

impl Scorer for NmtLayers {
    fn encode(&self, sources: &Sources) -> impl Search {
        self.decoder(sources, Mode::Evaluate)
    }
}

impl Search for Decoder<'_> {
    fn advance(&mut self, moves: &Moves, count: usize) -> Rows<(usize, f32)> {
        let attentional = self.step(moves);
        let scores = self.choose(&attentional);
        let width = scores.size()[1].min(count as i64);
        let (scores, targets) = scores.topk(width, 1, true, true);
        let targets = on_host::<i64>(&targets).into_iter().map(|target| target as usize);
        Rows { width: width as usize, values: targets.zip(on_host(&scores)).collect() }
    }
}
