//! The decoder a step at a time, as the beam search needs it.

use evalatin::architecture::transducer::{Moves, Scorer, Search, Words};
use tch::Tensor;

use super::TransducerLayers;
use crate::nn::{Mode, Stepper, on_host, rows};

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
    fn encode(&self, words: &Words) -> impl Search {
        let encoded = self.encode_words(words, Mode::Evaluate);
        let count = words.spans.len();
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
            tags: self.tag(&encoded, &Vec::from_iter(0..count), Mode::Evaluate),
            state: self.decoder.start(count as i64),
        }
    }
}

impl Search for Decoding<'_> {
    fn tags(&self) -> Option<Vec<f32>> {
        self.tags.as_ref().map(on_host)
    }

    fn advance(&mut self, parents: &[usize], moves: &Moves) -> Vec<f32> {
        let mut gates = rows(&self.states, &moves.states);
        gates += rows(&self.actions, &moves.previous);
        if let Some(features) = &self.features {
            gates += rows(features, &moves.words);
        }
        self.state =
            self.stepper.step(&gates, &self.state.each_ref().map(|part| rows(part, parents)));
        on_host(&self.network.choose(&self.state[0], &moves.at_end, Mode::Evaluate))
    }
}

#[cfg(test)]
mod tests {
    use evalatin::architecture::transducer::{Description, FeatureSite};
    use evalatin::corpus::{LabelledWord, TrainingData, Upos};
    use evalatin::recipe::{Architecture, Recipe, Size};
    use evalatin::runtime::Backend;

    use super::*;
    use crate::transducer::Model;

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
            let encoded = network.encode_words(&batch.words, Mode::Evaluate);
            let in_training = network.follow(&encoded, &batch, Mode::Evaluate).exp();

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
