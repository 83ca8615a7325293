use evalatin::architecture::nmt::Description;
use evalatin::runtime::Backend;
use tch::Tensor;

use crate::Network;
use crate::nn::{Linear, Lstm, Parameters};

/// OpenNMT draws every weight uniformly within this bound.
const INITIAL_BOUND: f64 = 0.1;

/// A one-way LSTM encoder, and a decoder with Luong's general attention and input feeding.
#[derive(Debug)]
pub struct NmtLayers {
    pub(super) sources: Tensor,
    pub(super) encoder: Vec<Lstm>,
    pub(super) targets: Tensor,
    /// The weights by which the decoder's first layer reads the last step's attentional state.
    pub(super) feeding: Tensor,
    pub(super) decoder: Vec<Lstm>,
    pub(super) attention: Tensor,
    pub(super) combination: Tensor,
    pub(super) generator: Linear,
    pub(super) dropout: f64,
    pub(super) backend: Backend,
}

impl Network for NmtLayers {
    type Description = Description;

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
