use evalatin::architecture::transducer::{Description, Words};
use evalatin::runtime::Backend;
use tch::{Device, Kind, Tensor};

use super::input::{PathInput, WordInput};
use super::tag_decoder::{Encoded, TagDecoder, TagInput};
use crate::Network;
use crate::nn::{BothWays, Linear, Lstm, Mode, Parameters, UploadBuffer};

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
    pub(super) backend: Backend,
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
            backend: parameters.backend,
        }
    }
}

impl TransducerLayers {
    pub(super) fn encode_words(&self, words: &WordInput, mode: Mode) -> Encoded {
        // One table for all symbols: the characters, their mean for an unseen one, then the features.
        let mut table =
            vec![self.characters.shallow_clone(), self.characters.mean_dim(0, true, Kind::Float)];
        table.extend(
            self.feature_projection.iter().map(|widen| widen.forward(&self.features, mode)),
        );
        let table = Tensor::cat(&table, 0).index_select(0, &words.symbols);
        let states = self.encoder.read(&table, &words.walks, mode);
        let features = self.features.index_select(0, &words.features).view([words.count, -1]);
        Encoded { states, features }
    }

    /// The log-probabilities `[actions taken, actions]` along a batch's known paths.
    pub(super) fn follow(&self, encoded: &Encoded, paths: &PathInput, mode: Mode) -> Tensor {
        let mut parts = [
            encoded.states.index_select(0, &paths.states),
            self.actions.index_select(0, &paths.previous),
        ];
        if self.feature_projection.is_none() {
            parts[1] =
                Tensor::cat(&[&parts[1], &encoded.features.index_select(0, &paths.words)], 1);
        }
        if mode != Mode::Evaluate {
            let widths = parts.each_ref().map(|part| part.size()[1]);
            let shape = [paths.example_count, widths.iter().sum()];
            let ones = Tensor::ones(shape, (Kind::Float, self.actions.device()));
            let masks = mode.dropout(&ones, self.dropout).split_with_sizes(widths, 1);
            for ((part, masks), examples) in parts.iter_mut().zip(masks).zip(&paths.examples) {
                *part = &*part * masks.index_select(0, examples);
            }
        }
        let reading = self.decoder.read(parts.each_ref(), &paths.walk, mode);
        self.choose(&reading.hidden(&paths.steps), &paths.at_end, mode)
    }

    /// In a dual model, what [`tag`](Self::tag) needs for the words at some indices.
    pub(super) fn tag_input(
        &self,
        uploads: &UploadBuffer,
        all: &Words,
        words: &[usize],
    ) -> Option<TagInput> {
        self.tagger.as_ref().map(|_| TagInput::new(uploads, all, words))
    }

    /// In a dual model, the log-probabilities of the tags: `[words, tags]`.
    pub(super) fn tag(
        &self,
        encoded: &Encoded,
        input: Option<TagInput>,
        mode: Mode,
    ) -> Option<Tensor> {
        Some(self.tagger.as_ref()?.forward(encoded, &input?, self.dropout, mode))
    }

    /// The softmax runs over the valid actions only, in training too.
    pub(super) fn choose(&self, hidden: &Tensor, at_end: &Tensor, mode: Mode) -> Tensor {
        let validity = self.validity.index_select(0, at_end);
        (self.classifier.forward(hidden, mode) + validity).log_softmax(1, Kind::Float)
    }
}
