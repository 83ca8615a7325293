use evalatin::architecture::transducer::{Batch, Description, Words};
use tch::{Device, Kind, Tensor};

use super::tag_decoder::{Encoded, TagDecoder};
use crate::Network;
use crate::nn::{BothWays, Linear, Lstm, Mode, Parameters, rows};

/// Section 2.1 of the paper.
#[derive(Debug)]
pub struct TransducerLayers {
    characters: Tensor,
    features: Tensor,
    /// Widens features to pass for characters, where the encoder reads them.
    pub(super) feature_projection: Option<Linear>,
    encoder: BothWays,
    pub(super) actions: Tensor,
    pub(super) decoder: Lstm,
    classifier: Linear,
    tagger: Option<TagDecoder>,
    dropout: f64,
    /// `[2, actions]`: 0 for an action that is valid before or at the form's end, and else -∞.
    validity: Tensor,
}

impl Network for TransducerLayers {
    type Description = Description;

    fn new(description: &Description, parameters: &mut Parameters) -> Self {
        let Description { network: settings, inventory, .. } = description;
        let character_width = settings.characters.get() as i64;
        let action_width = settings.actions.get() as i64;
        let feature_width = settings.features.get() as i64;
        let hidden = settings.hidden.get() as i64;
        let features = feature_width * description.features_per_word() as i64;
        let decoder_features = if description.encodes_features() { 0 } else { features };
        let actions = inventory.action_count();
        let validity = [false, true].map(|at_end| {
            let is_valid = (0..actions).map(|number| inventory.action(number).is_valid(at_end));
            Vec::from_iter(is_valid.map(|is_valid| if is_valid { 0.0 } else { f32::NEG_INFINITY }))
        });
        let mut table = |name, rows: usize, width| {
            parameters.add(name, Tensor::randn([rows as i64, width], (Kind::Float, Device::Cpu)))
        };
        Self {
            characters: table("characters", inventory.character_rows(), character_width),
            features: table("features", inventory.feature_rows(), feature_width),
            actions: table("actions", actions, action_width),
            feature_projection: description.encodes_features().then(|| {
                Linear::new(parameters, "feature_projection", feature_width, character_width)
            }),
            encoder: BothWays::new(parameters, "encoder.0", character_width, hidden),
            decoder: Lstm::new(
                parameters,
                "decoder",
                2 * hidden + action_width + decoder_features,
                hidden,
            ),
            classifier: Linear::new(parameters, "classifier", hidden, actions as i64),
            tagger: description.is_dual().then(|| {
                TagDecoder::new(parameters, features, hidden, inventory.tags.len() as i64)
            }),
            dropout: settings.dropout.get(),
            validity: Tensor::from_slice2(&validity).to(parameters.device),
        }
    }
}

impl TransducerLayers {
    pub(super) fn encode_words<'a>(&self, words: &'a Words, mode: Mode) -> Encoded<'a> {
        // One table for all symbols: the characters, their mean for an unseen one, then the features.
        let mut table =
            vec![self.characters.shallow_clone(), self.characters.mean_dim(0, true, Kind::Float)];
        table.extend(
            self.feature_projection.iter().map(|widen| widen.forward(&self.features, mode)),
        );
        let table = rows(&Tensor::cat(&table, 0), &words.symbols);
        let wanted = |word: usize| words.skipped..words.skipped + words.spans[word].len();
        let states = self.encoder.read(&table, &words.sequences, wanted, mode);
        let features = rows(&self.features, &words.features.values);
        Encoded {
            states,
            features: features.view([words.spans.len() as i64, -1]),
            spans: &words.spans,
        }
    }

    /// The log-probabilities `[actions taken, actions]` along a batch's known paths.
    pub(super) fn follow(&self, encoded: &Encoded, batch: &Batch, mode: Mode) -> Tensor {
        let inputs = [&batch.states, &batch.previous];
        let mut parts = [
            rows(&encoded.states, batch.states.iter().map(|(_, state)| state)),
            rows(&self.actions, batch.previous.iter().map(|(_, action)| action)),
        ];
        if self.feature_projection.is_none() {
            let words = batch.previous.iter().map(|&(example, _)| batch.examples[example]);
            parts[1] = Tensor::cat(&[&parts[1], &rows(&encoded.features, words)], 1);
        }
        if mode != Mode::Evaluate {
            let widths = parts.each_ref().map(|part| part.size()[1]);
            let shape = [batch.examples.len() as i64, widths.iter().sum()];
            let ones = Tensor::ones(shape, (Kind::Float, self.actions.device()));
            let masks = mode.dropout(&ones, self.dropout).split_with_sizes(widths, 1);
            for ((part, masks), inputs) in parts.iter_mut().zip(masks).zip(inputs) {
                *part = &*part * rows(&masks, inputs.iter().map(|(example, _)| example));
            }
        }
        let reading = self.decoder.read(parts.each_ref(), &batch.sequences, mode);
        self.choose(&reading.hidden(|_, length| 0..length), &batch.at_end, mode)
    }

    /// In a dual model, the log-probabilities of the tags for some words: `[words, tags]`.
    pub(super) fn tag(&self, encoded: &Encoded, words: &[usize], mode: Mode) -> Option<Tensor> {
        Some(self.tagger.as_ref()?.forward(encoded, words, self.dropout, mode))
    }

    /// The softmax runs over the valid actions only, in training too.
    pub(super) fn choose(&self, hidden: &Tensor, at_end: &[usize], mode: Mode) -> Tensor {
        let validity = rows(&self.validity, at_end);
        (self.classifier.forward(hidden, mode) + validity).log_softmax(1, Kind::Float)
    }
}
