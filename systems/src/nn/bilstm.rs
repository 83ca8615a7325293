use tch::Tensor;

use super::{BothWalks, BothWays, Mode, Parameters};

/// A stack of bidirectional layers, with dropout between them.
#[derive(Debug)]
pub struct BiLstm {
    layers: Vec<BothWays>,
    dropout: f64,
}

impl BiLstm {
    /// Adds the weights under `name`. `hidden` is the size of each direction.
    pub fn new(
        parameters: &mut Parameters,
        name: &str,
        [input, hidden]: [i64; 2],
        layers: usize,
        dropout: f64,
    ) -> Self {
        let layer = |index| {
            let input = if index == 0 { input } else { 2 * hidden };
            BothWays::new(parameters, &format!("{name}.{index}"), input, hidden)
        };
        Self { layers: (0..layers).map(layer).collect(), dropout }
    }

    /// From `[items, input]` to `[items, 2 × hidden]`, along walks [over](BothWalks::over) all items.
    pub fn forward(&self, items: &Tensor, walks: &BothWalks, mode: Mode) -> Tensor {
        let mut items = items.shallow_clone();
        for (index, layer) in self.layers.iter().enumerate() {
            let input = if index == 0 { items } else { mode.dropout(&items, self.dropout) };
            items = layer.read(&input, walks, mode);
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use evalatin::runtime::Backend;
    use tch::{Device, Kind};

    use super::*;
    use crate::nn::UploadBuffer;

    #[test]
    fn a_batch_equals_libtorchs_bilstm_on_each_sequence_alone() {
        let mut parameters = Parameters::new(Backend::Cpu);
        let ours = BiLstm::new(&mut parameters, "lstm", [3, 4], 2, 0.5);
        let weights: Vec<_> =
            ours.layers.iter().flat_map(|layer| &layer.0).flat_map(|lstm| &lstm.weights).collect();
        let items = Tensor::randn([63, 3], (Kind::Float, Device::Cpu));
        let batched = ours.forward(
            &items,
            &BothWalks::over(&UploadBuffer::new(Backend::Cpu), &[20, 2, 40, 1]),
            Mode::Evaluate,
        );

        let zero = Tensor::zeros([4, 1, 4], (Kind::Float, Device::Cpu));
        let alone = items.split_with_sizes([20, 2, 40, 1], 0).into_iter().map(|sequence| {
            sequence
                .unsqueeze(1)
                .lstm(&[&zero, &zero], &weights, true, 2, 0.0, false, true, false)
                .0
                .squeeze_dim(1)
        });
        assert!(batched.allclose(&Tensor::cat(&alone.collect::<Vec<_>>(), 0), 1e-5, 1e-6, false));
    }
}
