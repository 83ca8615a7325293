//! The decoder a step at a time, as the beam search needs it.

use evalatin::architecture::transducer::{Moves, Scorer, Search, Words};
use evalatin::runtime::Backend;
use tch::Tensor;

use super::TransducerLayers;
use super::input::WordInput;
use crate::nn::{Mode, Stepper, UploadBuffer, on_host};

/// Each possible part of the decoder's input is multiplied by its weights once, and a step adds up
/// those shares of the gates.
struct Decoding<'a> {
    network: &'a TransducerLayers,
    stepper: Stepper,
    states: Tensor,
    actions: Tensor,
    features: Option<Tensor>,
    tags: Option<Tensor>,
    /// The hidden and the cell state after the last step.
    state: [Tensor; 2],
}

impl Scorer for TransducerLayers {
    fn backend(&self) -> Backend {
        self.backend
    }

    fn encode(&self, words: &Words) -> impl Search {
        let count = words.spans.len();
        let uploads = &UploadBuffer::new(self.backend);
        let tagged = self.tag_input(uploads, words, &Vec::from_iter(0..count));
        let encoded = self.encode_words(&WordInput::new(uploads, words), Mode::Evaluate);
        let reads_features = self.feature_projection.is_none();
        let features =
            if reads_features { &encoded.features } else { &encoded.features.narrow(1, 0, 0) };
        let [states, actions, features] =
            self.decoder.project([&encoded.states, &self.actions, features], Mode::Evaluate);
        Decoding {
            network: self,
            stepper: Stepper::new(&self.decoder, Mode::Evaluate),
            states,
            actions,
            features: reads_features.then_some(features),
            tags: self.tag(&encoded, tagged, Mode::Evaluate),
            state: self.decoder.start(count as i64),
        }
    }
}

impl Search for Decoding<'_> {
    fn tags(&self) -> Option<Vec<f32>> {
        self.tags.as_ref().map(on_host)
    }

    fn advance(&mut self, parents: &[usize], moves: &Moves) -> Vec<f32> {
        let uploads = UploadBuffer::new(self.network.backend);
        let lists = [parents, &moves.states, &moves.previous, &moves.words, &moves.at_end];
        let [parents, states, previous, words, at_end] = lists.map(|list| uploads.indices(list));
        let mut gates = self.states.index_select(0, &states);
        gates += self.actions.index_select(0, &previous);
        if let Some(features) = &self.features {
            gates += features.index_select(0, &words);
        }
        let before = self.state.each_ref().map(|part| part.index_select(0, &parents));
        self.state = self.stepper.step(&gates, &before);
        on_host(&self.network.choose(&self.state[0], &at_end, Mode::Evaluate))
    }
}

#[cfg(test)]
mod tests {
    use evalatin::architecture::transducer::{Description, FeatureSite};
    use evalatin::corpus::{LabelledWord, TrainingData, Upos};
    use evalatin::recipe::{Architecture, Recipe, Size};

    use super::*;
    use crate::transducer::Model;
    use crate::transducer::input::PathInput;

    /// The search and training compute the decoder in different ways, so this checks each by the other.
    #[test]
    fn a_search_along_a_known_path_gets_the_scores_of_training() {
        let word = LabelledWord::new("uirumque", "uis", Upos::Noun);
        let data = TrainingData { train: vec![vec![word]], ..TrainingData::default() };
        let recipe = Recipe::find("sdc", Size::Quick).unwrap();
        let Architecture::Transducer(mut settings) = recipe.settings.architecture else {
            unreachable!()
        };
        for site in [FeatureSite::Encoder, FeatureSite::Decoder] {
            settings.network.features_enter = site;
            let Model { description, network, .. } =
                Model::new(Description::new(&settings.network, &data), 1, Backend::Cpu);
            let batch = description.batch(&[&description.examples(&data.train[0], &[])[0]]);
            let uploads = &UploadBuffer::new(Backend::Cpu);
            let encoded =
                network.encode_words(&WordInput::new(uploads, &batch.words), Mode::Evaluate);
            let in_training =
                network.follow(&encoded, &PathInput::new(uploads, &batch), Mode::Evaluate).exp();

            let mut search = network.encode(&batch.words);
            for (step, &[state, previous]) in batch.sequences[0].iter().enumerate() {
                let moves = Moves {
                    words: vec![0],
                    states: vec![batch.states[state].1],
                    previous: vec![batch.previous[previous].1],
                    at_end: vec![batch.at_end[step]],
                };
                let in_search = Tensor::from_slice(&search.advance(&[0], &moves)).exp();
                assert!(in_search.allclose(&in_training.get(step as i64), 0.0, 1e-5, false));
            }
        }
    }
}
