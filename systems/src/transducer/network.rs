use std::iter;

use evalatin::recipe::{Context, Decoders, FeatureSite, TransducerNetwork};
use tch::{Device, Kind, Tensor};

use super::inventory::{Inventory, Query};
use crate::nn::{BiLstm, Linear, Lstm, Mode, Parameters, Sequences, indices, starts};

/// The number of the action that counts as the one before the first: `Copy`.
pub(super) const FIRST_ACTION: usize = 0;

/// Section 2.1 of the paper.
#[derive(Debug)]
pub(super) struct Network {
    characters: Tensor,
    features: Tensor,
    /// Widens features to pass for characters, where the encoder reads them.
    feature_projection: Option<Linear>,
    encoder: BiLstm,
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
    lengths: Vec<usize>,
    starts: Vec<usize>,
    sequences: Sequences,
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
            encoder: BiLstm::new(parameters, "encoder", [characters, hidden], 1, 0.0),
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

    pub(super) fn encode(&self, queries: &[&Query], inventory: &Inventory) -> Encoded {
        // One table for all symbols: the characters, their mean for an unseen one, then the features.
        let mut table =
            vec![self.characters.shallow_clone(), self.characters.mean_dim(0, true, Kind::Float)];
        table.extend(
            self.feature_projection.as_ref().map(|projection| projection.forward(&self.features)),
        );
        let symbols = |query: &&Query| {
            let features = inventory.features(query).filter(|_| self.feature_projection.is_some());
            inventory
                .spell(&query.form)
                .chain(features.map(|row| inventory.character_rows() + 1 + row))
                .collect()
        };
        let symbols: Vec<Vec<_>> = queries.iter().map(symbols).collect();
        let lengths: Vec<_> = symbols.iter().map(Vec::len).collect();
        let sequences = Sequences::new(&lengths, self.device);
        let embedded = self.rows(&Tensor::cat(&table, 0), symbols.concat());
        let features =
            self.rows(&self.features, queries.iter().flat_map(|query| inventory.features(query)));
        Encoded {
            states: self.encoder.forward(&embedded, &sequences, Mode::Evaluate),
            features: features.view([queries.len() as i64, -1]),
            starts: starts(lengths.iter().copied()),
            lengths,
            sequences,
        }
    }

    /// The log-probabilities of the actions, `[situations, actions]`, along known paths.
    pub(super) fn follow(&self, encoded: &Encoded, paths: &[Vec<Situation>], mode: Mode) -> Tensor {
        let situations = paths.concat();
        let mut parts = vec![
            self.rows(&encoded.states, situations.iter().map(|now| encoded.pointed_at(now))),
            self.rows(&self.actions, situations.iter().map(|now| now.previous_action)),
        ];
        if self.feature_projection.is_none() {
            parts.push(self.rows(&encoded.features, situations.iter().map(|now| now.word)));
        }
        let mut input = Tensor::cat(&parts, 1);
        let lengths: Vec<_> = paths.iter().map(Vec::len).collect();
        if mode == Mode::Train {
            let masks =
                Tensor::ones([paths.len() as i64, input.size()[1]], (Kind::Float, self.device))
                    .dropout(self.dropout, true);
            input *= self.rows(
                &masks,
                lengths.iter().enumerate().flat_map(|(path, &length)| iter::repeat_n(path, length)),
            );
        }
        self.choose(
            &self.decoder.forward(&input, &Sequences::new(&lengths, self.device)),
            &situations,
        )
    }

    /// Prepares for [`advance`](Self::advance), and gives the decoder's state for each word's start.
    pub(super) fn begin(&self, encoded: &Encoded) -> (Projected, [Tensor; 2]) {
        let (state_width, action_width) = (encoded.states.size()[1], self.actions.size()[1]);
        let projected = Projected {
            states: self.decoder.project(&encoded.states, 0),
            actions: self.decoder.project(&self.actions, state_width),
            features: self
                .feature_projection
                .is_none()
                .then(|| self.decoder.project(&encoded.features, state_width + action_width)),
        };
        (projected, self.decoder.start(encoded.lengths.len() as i64))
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
            self.rows(&projected.states, situations.iter().map(|now| encoded.pointed_at(now)));
        gates += self.rows(&projected.actions, situations.iter().map(|now| now.previous_action));
        if let Some(features) = &projected.features {
            gates += self.rows(features, situations.iter().map(|now| now.word));
        }
        let state = self
            .decoder
            .step(&gates, &state.each_ref().map(|part| self.rows(part, parents.iter().copied())));
        let scores = self.choose(&state[0], situations);
        (state, scores)
    }

    /// In a dual model, the log-probabilities of the tags for some words: `[words, tags]`.
    pub(super) fn tag(&self, encoded: &Encoded, words: &[usize], mode: Mode) -> Option<Tensor> {
        let TagDecoder { lstm, attention, combination, classifier } = self.tagger.as_ref()?;
        let Encoded { states, features, lengths, starts, sequences } = encoded;
        let hidden = states.size()[1] / 2;
        let forward_end = states.index_select(0, &sequences.last_items).narrow(1, 0, hidden);
        let backward_end = states.index_select(0, &sequences.first_items).narrow(1, hidden, hidden);
        let input = self
            .rows(&Tensor::cat(&[features, &forward_end, &backward_end], 1), words.iter().copied());
        let input = input.dropout(self.dropout, mode == Mode::Train);
        let [query, _] = lstm.step(&lstm.project(&input, 0), &lstm.start(words.len() as i64)); // [words, hidden]

        let longest = lengths.iter().copied().max()?;
        let cells =
            || words.iter().flat_map(|&word| (0..longest).map(move |position| (word, position)));
        let grid = self.rows(
            states,
            cells().map(|(word, position)| starts[word] + position.min(lengths[word] - 1)),
        );
        let grid = grid.view([-1, longest as i64, 2 * hidden]); // [words, symbols, 2 × hidden]
        let is_padding: Vec<_> =
            cells().map(|(word, position)| position >= lengths[word]).collect();
        let is_padding =
            Tensor::from_slice(&is_padding).to(self.device).view([-1, longest as i64, 1]);
        let scores =
            (&grid * query.matmul(attention).unsqueeze(1)).sum_dim_intlist(2, true, Kind::Float);
        let weights = scores.masked_fill(&is_padding, f64::NEG_INFINITY).softmax(1, Kind::Float);
        let context = (grid * weights).sum_dim_intlist(1, false, Kind::Float); // [words, 2 × hidden]
        let combined = combination.forward(&Tensor::cat(&[context, query], 1)).tanh();
        Some(classifier.forward(&combined).log_softmax(1, Kind::Float))
    }

    /// The softmax runs over the valid actions only, in training too.
    fn choose(&self, hidden: &Tensor, situations: &[Situation]) -> Tensor {
        let validity =
            self.rows(&self.validity, situations.iter().map(|now| usize::from(now.at_end)));
        (self.classifier.forward(hidden) + validity).log_softmax(1, Kind::Float)
    }

    fn rows(&self, table: &Tensor, rows: impl IntoIterator<Item = usize>) -> Tensor {
        table.index_select(0, &self.indices(rows))
    }

    pub(super) fn indices(&self, values: impl IntoIterator<Item = usize>) -> Tensor {
        indices(values, self.device)
    }
}

impl Encoded {
    /// The row of `states` under the pointer, which never rests on the start mark.
    fn pointed_at(&self, now: &Situation) -> usize {
        self.starts[now.word] + 1 + now.pointer
    }
}
