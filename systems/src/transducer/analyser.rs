use std::collections::HashMap;
use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, LabelledWord, Sentence, Task, Upos};
use evalatin::recipe::{Context, Decoders};
use evalatin::submission::{Hypothesis, Predictions, Probability};
use evalatin::system::{System, SystemError};
use serde::Serialize;
use tch::Tensor;

use super::Model;
use super::edits::{Action, oracle};
use super::inventory::Query;
use super::network::{FIRST_ACTION, Situation};
use super::search::Analysis;
use crate::beam::words_per_search;
use crate::nn::{Mode, Parameters, distinct};
use crate::train::Trainable;

/// A [`Model`], and how widely it searches.
#[derive(Clone, Copy, Debug)]
pub struct Analyser<'a> {
    /// The model.
    pub model: &'a Model,
    /// The width of the beam; 1 is greedy.
    pub beam: NonZeroUsize,
}

/// A training word.
#[derive(Debug, Serialize)]
pub struct Example {
    query: Query,
    actions: Vec<usize>,
    tag: usize,
}

impl Analyser<'_> {
    /// `before` holds the tags of the sentence's earlier words.
    fn query(&self, form: &str, before: &[Upos]) -> Query {
        let history =
            [2, 1].map(|distance| before.len().checked_sub(distance).map(|index| before[index]));
        let has_context = self.model.description.network.context != Context::None;
        Query { form: form.chars().collect(), history: has_context.then_some(history) }
    }

    /// The analyses of each word of each sentence.
    ///
    /// All sentences advance together, a word at a time, and each word's best tag becomes context
    /// for the next. A form that recurs in one context is searched once.
    fn analyse(&self, text: &BlindText) -> Vec<Vec<Vec<Analysis>>> {
        let mut known = HashMap::<Query, Vec<Analysis>>::new();
        let mut tags = vec![Vec::new(); text.sentences.len()];
        let mut analyses = vec![Vec::new(); text.sentences.len()];
        for position in 0..text.sentences.iter().map(Vec::len).max().unwrap_or(0) {
            let query = |(sentence, forms): (usize, &Vec<String>)| {
                Some((sentence, self.query(forms.get(position)?, &tags[sentence])))
            };
            let queries: Vec<_> = text.sentences.iter().enumerate().filter_map(query).collect();
            let (mut new, _) = distinct(
                queries.iter().map(|(_, query)| query).filter(|query| !known.contains_key(query)),
            );
            new.sort_by_key(|query| query.form.len());
            for batch in new.chunks(words_per_search(self.beam)) {
                known.extend(
                    batch
                        .iter()
                        .map(|&query| query.clone())
                        .zip(self.model.analyse(batch, self.beam.get())),
                );
            }
            for (sentence, query) in &queries {
                tags[*sentence].push(known[query][0].upos);
                analyses[*sentence].push(known[query].clone());
            }
        }
        analyses
    }

    fn examples_in_context(&self, sentence: &Sentence, context: &[Upos]) -> Vec<Example> {
        let Model { description, actions: all, .. } = self.model;
        let example = |(position, word): (usize, &LabelledWord)| {
            let (query, tag) = (
                self.query(&word.form, &context[..position]),
                description.inventory.tag_number(word.upos),
            );
            let end =
                Action::End(if description.network.decoders == Decoders::Single { tag } else { 0 });
            let actions = oracle(&query.form, &word.lemma.chars().collect::<Vec<_>>())
                .into_iter()
                .chain([end]);
            let number = |action| {
                all.iter()
                    .position(|&known| known == action)
                    .expect("the model was built from this data")
            };
            Example { actions: actions.map(number).collect(), query, tag }
        };
        sentence.iter().enumerate().map(example).collect()
    }

    /// The decoder's situation before each of some actions.
    fn situations(&self, word: usize, query: &Query, actions: &[usize]) -> Vec<Situation> {
        let (mut pointer, mut previous_action) = (0, FIRST_ACTION);
        let before = |&action: &usize| {
            let now =
                Situation { word, pointer, at_end: pointer == query.form.len(), previous_action };
            (pointer, previous_action) =
                (pointer + usize::from(self.model.actions[action].advances()), action);
            now
        };
        actions.iter().map(before).collect()
    }
}

impl System for Analyser<'_> {
    fn tasks(&self) -> Vec<Task> {
        Task::ALL.to_vec()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let hypotheses = |analyses: Vec<Analysis>| {
            let hypothesis = |Analysis { lemma, upos, probability }| Hypothesis {
                lemma: Some(lemma),
                upos: Some(upos),
                probability: Some(Probability::nearest(probability)),
            };
            Hypothesis::pruned(analyses.into_iter().map(hypothesis), n_best)
        };
        Ok(Predictions(self.analyse(text).into_iter().flatten().map(hypotheses).collect()))
    }
}

impl Trainable for Analyser<'_> {
    type Example = Example;

    fn parameters(&self) -> &Parameters {
        &self.model.parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Example> {
        let gold = |sentence: &Sentence| sentence.iter().map(|word| word.upos).collect::<Vec<_>>();
        sentences
            .iter()
            .flat_map(|sentence| self.examples_in_context(sentence, &gold(sentence)))
            .collect()
    }

    /// Student forcing: the context is what the model now predicts, and the targets stay gold.
    fn fresh_examples(&self, sentences: &[Sentence]) -> Option<Vec<Example>> {
        (self.model.description.network.context == Context::Predicted).then(|| {
            let predicted = self.analyse(&BlindText::of(sentences)).into_iter();
            let contexts = predicted
                .map(|words| words.iter().map(|analyses| analyses[0].upos).collect::<Vec<_>>());
            sentences
                .iter()
                .zip(contexts)
                .flat_map(|(sentence, context)| self.examples_in_context(sentence, &context))
                .collect()
        })
    }

    /// Words of one length keep every step of the LSTMs full, and repeat often.
    fn bucket(example: &Example) -> usize {
        example.query.form.len()
    }

    /// The mean loss of all actions in the batch, plus in a dual model the mean loss of its tags.
    fn loss(&self, batch: &[&Example], mode: Mode) -> Tensor {
        let Model { network, description, .. } = self.model;
        let (queries, words) = distinct(batch.iter().map(|example| &example.query));
        let encoded = network.encode(&queries, &description.inventory, mode);
        let path = |(example, &word): (&&Example, _)| {
            self.situations(word, &example.query, &example.actions)
        };
        let paths: Vec<_> = batch.iter().zip(&words).map(path).collect();
        let actions =
            network.indices(batch.iter().flat_map(|example| example.actions.iter().copied()));
        let loss = network.follow(&encoded, &paths, mode).nll_loss(&actions);
        match network.tag(&encoded, &words, mode) {
            Some(tags) => {
                loss + tags.nll_loss(&network.indices(batch.iter().map(|example| example.tag)))
            }
            None => loss,
        }
    }
}

#[cfg(test)]
mod tests {
    use evalatin::corpus::TrainingData;
    use evalatin::recipe::{Architecture, FeatureSite, Recipe, Size};
    use tch::Device;

    use super::*;

    /// The search and training compute the decoder in different ways, so this checks each by the other.
    #[test]
    fn a_beam_of_one_takes_the_action_that_training_scores_highest_at_each_step() {
        let word = |(form, lemma, upos): (&str, &str, _)| LabelledWord {
            form: form.into(),
            lemma: lemma.into(),
            upos,
        };
        let sentence =
            [("uirumque", "uir", Upos::Noun), ("est", "sum", Upos::Aux), ("a", "ab", Upos::Adp)]
                .map(word)
                .to_vec();
        let data = TrainingData { train: vec![sentence], ..TrainingData::default() };
        for site in [FeatureSite::Encoder, FeatureSite::Decoder] {
            let Architecture::Transducer(mut settings) =
                Recipe::find("sdc", Size::Quick).unwrap().settings.architecture
            else {
                unreachable!()
            };
            settings.network.features_enter = site;
            let model = &Model::new(&settings.network, &data, 1, Device::Cpu);
            let analyser = Analyser { model, beam: NonZeroUsize::MIN };
            let examples = analyser.examples(&data.train);
            let queries: Vec<_> = examples.iter().map(|example| &example.query).collect();
            let encoded =
                model.network.encode(&queries, &model.description.inventory, Mode::Evaluate);
            for (word, paths) in model.search(&queries, &encoded, 1).iter().enumerate() {
                let [path] = &paths[..] else { panic!("a beam of one gives one path") };
                // An untrained model may run into the limit on actions, which forces the last.
                let chosen = &path.actions[..path.actions.len().min(20)];
                let scores = model.network.follow(
                    &encoded,
                    &[analyser.situations(word, queries[word], chosen)],
                    Mode::Evaluate,
                );
                let of_chosen = scores.gather(
                    1,
                    &model.network.indices(chosen.iter().copied()).unsqueeze(1),
                    false,
                );
                assert!(of_chosen.allclose(&scores.amax(1, true), 0.0, 1e-5, false));
            }
        }
    }
}
