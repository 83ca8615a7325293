use std::ops::Range;

use tch::{Kind, Tensor};

use crate::nn::{Linear, Lstm, Memory, Mode, Parameters, Stepper, rows};

/// Some words after the encoder.
#[derive(Debug)]
pub(super) struct Encoded<'a> {
    /// `[symbols, 2 × hidden]`, one word after another.
    pub(super) states: Tensor,
    /// `[words, features × width]`
    pub(super) features: Tensor,
    /// Each word's rows of `states`.
    pub(super) spans: &'a [Range<usize>],
}

/// The dual model's second decoder: one LSTM step, then Luong's general attention.
#[derive(Debug)]
pub(super) struct TagDecoder {
    lstm: Lstm,
    attention: Tensor,
    combination: Linear,
    classifier: Linear,
}

impl TagDecoder {
    pub(super) fn new(parameters: &mut Parameters, features: i64, hidden: i64, tags: i64) -> Self {
        Self {
            lstm: Lstm::new(parameters, "tagger.lstm", features + 2 * hidden, hidden),
            attention: parameters.uniform("tagger.attention", &[hidden, 2 * hidden], hidden),
            combination: Linear::new(parameters, "tagger.combination", 3 * hidden, hidden),
            classifier: Linear::new(parameters, "tagger.classifier", hidden, tags),
        }
    }

    /// The log-probabilities of the tags for the words at some indices: `[words, tags]`.
    pub(super) fn forward(
        &self,
        encoded: &Encoded,
        words: &[usize],
        dropout: f64,
        mode: Mode,
    ) -> Tensor {
        let states = &encoded.states;
        let hidden = states.size()[1] / 2;
        let spans: Vec<_> = words.iter().map(|&word| encoded.spans[word].clone()).collect();
        let input = [
            rows(&encoded.features, words),
            rows(states, spans.iter().map(|span| span.end - 1)).narrow(1, 0, hidden),
            rows(states, spans.iter().map(|span| span.start)).narrow(1, hidden, hidden),
        ];
        let [shares] = self.lstm.project([&mode.dropout(&Tensor::cat(&input, 1), dropout)], mode);
        let [query, _] = Stepper::new(&self.lstm, mode).step(&shares, &self.lstm.start(1)); // [words, hidden]
        let context =
            Memory::new(states, &spans).attend(&mode.linear(&query, &self.attention.tr(), None));
        let combined = self.combination.forward(&Tensor::cat(&[context, query], 1), mode).tanh();
        self.classifier.forward(&combined, mode).log_softmax(1, Kind::Float)
    }
}
