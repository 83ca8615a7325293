use evalatin::architecture::transducer::Words;
use tch::{Kind, Tensor};

use crate::nn::{Linear, Lstm, Memory, Mode, Parameters, Spans, Stepper, UploadBuffer, Uploaded};

/// Some words after the encoder.
#[derive(Debug)]
pub(super) struct Encoded {
    /// `[symbols, 2 × hidden]`, one word after another.
    pub(super) states: Tensor,
    /// `[words, features × width]`
    pub(super) features: Tensor,
}

/// The words that are to be tagged, on a device.
#[derive(Debug)]
pub(super) struct TagInput {
    words: Uploaded,
    /// The rows of each one's first and last state.
    firsts: Uploaded,
    lasts: Uploaded,
    spans: Spans,
}

impl TagInput {
    /// For the words at some indices.
    pub(super) fn new(uploads: &UploadBuffer, all: &Words, words: &[usize]) -> Self {
        let spans = Vec::from_iter(words.iter().map(|&word| all.spans[word].clone()));
        Self {
            words: uploads.indices(words),
            firsts: uploads.indices(spans.iter().map(|span| span.start)),
            lasts: uploads.indices(spans.iter().map(|span| span.end - 1)),
            spans: Spans::new(uploads, &spans),
        }
    }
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

    /// The log-probabilities of the tags: `[words, tags]`.
    pub(super) fn forward(
        &self,
        encoded: &Encoded,
        TagInput { words, firsts, lasts, spans }: &TagInput,
        dropout: f64,
        mode: Mode,
    ) -> Tensor {
        let states = &encoded.states;
        let hidden = states.size()[1] / 2;
        let input = [
            encoded.features.index_select(0, words),
            states.index_select(0, lasts).narrow(1, 0, hidden),
            states.index_select(0, firsts).narrow(1, hidden, hidden),
        ];
        let [shares] = self.lstm.project([&mode.dropout(&Tensor::cat(&input, 1), dropout)], mode);
        let [query, _] = Stepper::new(&self.lstm, mode).step(&shares, &self.lstm.start(1)); // [words, hidden]
        let context =
            Memory::new(states, spans).attend(&mode.linear(&query, &self.attention.tr(), None));
        let combined = self.combination.forward(&Tensor::cat(&[context, query], 1), mode).tanh();
        self.classifier.forward(&combined, mode).log_softmax(1, Kind::Float)
    }
}
