use std::ops::Range;

use evalatin::recipe::{Context, Decoders, FeatureSite, TransducerNetwork};
use tch::{Device, Kind, Tensor};

use super::inventory::{Inventory, Query};
use crate::nn::{
    Linear, Lstm, Memory, Mode, Numbering, Parameters, Stepper, indices, rows, starts,
};

/// The number of the action that counts as the one before the first: `Copy`.
pub(super) const FIRST_ACTION: usize = 0;

/// Section 2.1 of the paper.
#[derive(Debug)]
pub(super) struct Network {
    characters: Tensor,
    features: Tensor,
    /// Widens features to pass for characters, where the encoder reads them.
    feature_projection: Option<Linear>,
    /// Forward and backward.
    encoder: [Lstm; 2],
    actions: Tensor,
    decoder: Lstm,
    classifier: Linear,
    tagger: Option<TagDecoder>,
    dropout: f64,
    /// `[2, actions]`: 0 for an action that is valid before or at the form's end, and else -∞.
    validity: Tensor,
    device: Device,
}

/// The dual model's second decoder: one LSTM step, then Luong's general attention.
#[derive(Debug)]
struct TagDecoder {
    lstm: Lstm,
    attention: Tensor,
    combination: Linear,
    classifier: Linear,
}

/// Some words after the encoder.
#[derive(Debug)]
pub(super) struct Encoded {
    /// `[symbols, 2 × hidden]`, one word after another.
    states: Tensor,
    /// `[words, features × width]`
    features: Tensor,
    /// Each word's rows of `states`.
    spans: Vec<Range<usize>>,
    /// How many of a word's rows come before its first character's.
    form_offset: usize,
}

/// The decoder's situation before one action.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation {
    /// The word's index in the [`Encoded`].
    pub(super) word: usize,
    pub(super) pointer: usize,
    pub(super) at_end: bool,
    pub(super) previous_action: usize,
}

/// Each possible part of the decoder's input, already multiplied by its weights.
#[derive(Debug)]
pub(super) struct Projected {
    decoder: Stepper,
    states: Tensor,
    actions: Tensor,
    features: Option<Tensor>,
}

impl Network {
    pub(super) fn new(
        parameters: &mut Parameters,
        settings: &TransducerNetwork,
        inventory: &Inventory,
    ) -> Self {
        let [characters, action_width, feature_width, hidden] =
            [settings.characters, settings.actions, settings.features, settings.hidden]
                .map(|size| size.get() as i64);
        let features = feature_width * if settings.context == Context::None { 1 } else { 3 };
        let in_encoder = settings.features_enter == FeatureSite::Encoder;
        let (actions, tags) = (inventory.actions(), inventory.tags.len() as i64);
        let validity = [false, true].map(|at_end| {
            actions
                .iter()
                .map(|action| if action.is_valid(at_end) { 0.0 } else { f32::NEG_INFINITY })
                .collect::<Vec<_>>()
        });
        let mut table = |name, rows: usize, width| {
            parameters.add(name, Tensor::randn([rows as i64, width], (Kind::Float, Device::Cpu)))
        };
        Self {
            characters: table("characters", inventory.character_rows(), characters),
            features: table("features", inventory.feature_rows(), feature_width),
            actions: table("actions", actions.len(), action_width),
            feature_projection: in_encoder
                .then(|| Linear::new(parameters, "feature_projection", feature_width, characters)),
            encoder: ["encoder.0.forward", "encoder.0.backward"]
                .map(|name| Lstm::new(parameters, name, characters, hidden)),
            decoder: Lstm::new(
                parameters,
                "decoder",
                2 * hidden + action_width + if in_encoder { 0 } else { features },
                hidden,
            ),
            classifier: Linear::new(parameters, "classifier", hidden, actions.len() as i64),
            tagger: (settings.decoders == Decoders::Dual).then(|| TagDecoder {
                lstm: Lstm::new(parameters, "tagger.lstm", features + 2 * hidden, hidden),
                attention: parameters.uniform("tagger.attention", &[hidden, 2 * hidden], hidden),
                combination: Linear::new(parameters, "tagger.combination", 3 * hidden, hidden),
                classifier: Linear::new(parameters, "tagger.classifier", hidden, tags),
            }),
            dropout: settings.dropout.get(),
            validity: Tensor::from_slice2(&validity).to(parameters.device),
            device: parameters.device,
        }
    }

    pub(super) fn encode(&self, queries: &[&Query], inventory: &Inventory, mode: Mode) -> Encoded {
        // One table for all symbols: the characters, their mean for an unseen one, then the features.
        let mut table =
            vec![self.characters.shallow_clone(), self.characters.mean_dim(0, true, Kind::Float)];
        table.extend(
            self.feature_projection
                .iter()
                .map(|projection| projection.forward(&self.features, mode)),
        );
        // Attention sees every symbol. The pointer alone rests only on the form and its end mark, and
        // then neither direction need read past those.
        let skipped = usize::from(self.tagger.is_none());
        let (mut used, mut lengths) = (Numbering::default(), Vec::new());
        let (mut onward, mut reversed) = (Vec::new(), Vec::new());
        for query in queries {
            let features = inventory.features(query).filter(|_| self.feature_projection.is_some());
            let features = features.map(|row| inventory.character_rows() + 1 + row);
            let symbols: Vec<_> = inventory
                .spell(&query.form)
                .chain(features)
                .map(|row| [used.number(row)])
                .collect();
            let end = if self.tagger.is_some() { symbols.len() } else { query.form.len() + 2 };
            onward.push(symbols[..end].to_vec());
            reversed.push(symbols[skipped..].iter().rev().copied().collect());
            lengths.push(end - skipped);
        }
        let (table, [forward, backward]) =
            (rows(&Tensor::cat(&table, 0), used.items), &self.encoder);
        let ways = [
            forward.read([&table], &onward, mode).hidden(|_, length| skipped..length),
            backward
                .read([&table], &reversed, mode)
                .hidden(|word, length| (0..length).rev().take(lengths[word])),
        ];
        let features =
            rows(&self.features, queries.iter().flat_map(|query| inventory.features(query)));
        let starts = starts(lengths.iter().copied()).into_iter();
        Encoded {
            states: Tensor::cat(&ways, 1),
            features: features.view([queries.len() as i64, -1]),
            spans: starts.zip(lengths).map(|(start, length)| start..start + length).collect(),
            form_offset: 1 - skipped,
        }
    }

    /// The log-probabilities of the actions, `[situations, actions]`, along known paths.
    pub(super) fn follow(&self, encoded: &Encoded, paths: &[Vec<Situation>], mode: Mode) -> Tensor {
        // A path has one dropout mask, so a state or an action that recurs in it is one input.
        let (mut states, mut actions) = (Numbering::default(), Numbering::default());
        let mut item = |path: usize, now: &Situation| {
            let state = states.number((path, encoded.pointed_at(now)));
            [state, actions.number((path, now.previous_action))]
        };
        let sequences: Vec<Vec<_>> = (paths.iter().enumerate())
            .map(|(path, situations)| situations.iter().map(|now| item(path, now)).collect())
            .collect();
        let mut parts = [(&encoded.states, &states), (&self.actions, &actions)]
            .map(|(table, used)| rows(table, used.items.iter().map(|&(_, row)| row)));
        if self.feature_projection.is_none() {
            let words = actions.items.iter().map(|&(path, _)| paths[path][0].word);
            parts[1] = Tensor::cat(&[&parts[1], &rows(&encoded.features, words)], 1);
        }
        if mode != Mode::Evaluate {
            let widths = parts.each_ref().map(|part| part.size()[1]);
            let ones =
                Tensor::ones([paths.len() as i64, widths.iter().sum()], (Kind::Float, self.device));
            let masks = mode.dropout(&ones, self.dropout).split_with_sizes(widths, 1);
            for ((part, masks), used) in parts.iter_mut().zip(masks).zip([states, actions]) {
                *part = &*part * rows(&masks, used.items.iter().map(|&(path, _)| path));
            }
        }
        let reading = self.decoder.read(parts.each_ref(), &sequences, mode);
        self.choose(&reading.hidden(|_, length| 0..length), &paths.concat(), mode)
    }

    /// Prepares for [`advance`](Self::advance), and gives the decoder's state for each word's start.
    pub(super) fn begin(&self, encoded: &Encoded) -> (Projected, [Tensor; 2]) {
        let features = match self.feature_projection {
            Some(_) => &encoded.features.narrow(1, 0, 0),
            None => &encoded.features,
        };
        let [states, actions, features] =
            self.decoder.project([&encoded.states, &self.actions, features], Mode::Evaluate);
        let features = self.feature_projection.is_none().then_some(features);
        let decoder = Stepper::new(&self.decoder, Mode::Evaluate);
        (
            Projected { decoder, states, actions, features },
            self.decoder.start(encoded.spans.len() as i64),
        )
    }

    /// One step of a search: the next state, and the log-probabilities `[situations, actions]`.
    /// Each situation goes on from the row of `state` that `parents` gives.
    pub(super) fn advance(
        &self,
        encoded: &Encoded,
        projected: &Projected,
        state: &[Tensor; 2],
        parents: &[usize],
        situations: &[Situation],
    ) -> ([Tensor; 2], Tensor) {
        let mut gates =
            rows(&projected.states, situations.iter().map(|now| encoded.pointed_at(now)));
        gates += rows(&projected.actions, situations.iter().map(|now| now.previous_action));
        if let Some(features) = &projected.features {
            gates += rows(features, situations.iter().map(|now| now.word));
        }
        let state = state.each_ref().map(|part| rows(part, parents.iter().copied()));
        let state = projected.decoder.step(&gates, &state);
        let scores = self.choose(&state[0], situations, Mode::Evaluate);
        (state, scores)
    }

    /// In a dual model, the log-probabilities of the tags for some words: `[words, tags]`.
    pub(super) fn tag(&self, encoded: &Encoded, words: &[usize], mode: Mode) -> Option<Tensor> {
        let TagDecoder { lstm, attention, combination, classifier } = self.tagger.as_ref()?;
        let (states, hidden) = (&encoded.states, encoded.states.size()[1] / 2);
        let spans: Vec<_> = words.iter().map(|&word| encoded.spans[word].clone()).collect();
        let input = [
            rows(&encoded.features, words.iter().copied()),
            rows(states, spans.iter().map(|span| span.end - 1)).narrow(1, 0, hidden),
            rows(states, spans.iter().map(|span| span.start)).narrow(1, hidden, hidden),
        ];
        let [shares] = lstm.project([&mode.dropout(&Tensor::cat(&input, 1), self.dropout)], mode);
        let [query, _] = Stepper::new(lstm, mode).step(&shares, &lstm.start(1)); // [words, hidden]
        let context =
            Memory::new(states, &spans).attend(&mode.linear(&query, &attention.tr(), None));
        let combined = combination.forward(&Tensor::cat(&[context, query], 1), mode).tanh();
        Some(classifier.forward(&combined, mode).log_softmax(1, Kind::Float))
    }

    /// The softmax runs over the valid actions only, in training too.
    fn choose(&self, hidden: &Tensor, situations: &[Situation], mode: Mode) -> Tensor {
        let validity = rows(&self.validity, situations.iter().map(|now| usize::from(now.at_end)));
        (self.classifier.forward(hidden, mode) + validity).log_softmax(1, Kind::Float)
    }

    pub(super) fn indices(&self, values: impl IntoIterator<Item = usize>) -> Tensor {
        indices(values, self.device)
    }
}

impl Encoded {
    /// The row of `states` under the pointer.
    fn pointed_at(&self, now: &Situation) -> usize {
        self.spans[now.word].start + self.form_offset + now.pointer
    }
}
