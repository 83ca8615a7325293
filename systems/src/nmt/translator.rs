use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, Sentence, Task, Upos};
use evalatin::submission::{Hypothesis, Predictions, Probability};
use evalatin::system::{System, SystemError};
use serde::Serialize;
use tch::{Reduction, Tensor};

use super::Model;
use super::model::{END, FIRST_LABEL, Targets};
use super::network::Step;
use super::search::Path;
use crate::beam::{lemma_or_form, words_per_search};
use crate::nn::{Mode, Parameters, indices};
use crate::train::Trainable;

/// A [`Model`], and how widely it searches. It attempts one task.
#[derive(Clone, Copy, Debug)]
pub struct Translator<'a> {
    /// The model.
    pub model: &'a Model,
    /// The width of the beam; 1 is greedy.
    pub beam: NonZeroUsize,
}

/// A training word.
#[derive(Debug, Serialize)]
pub struct Example {
    source: Vec<usize>,
    target: Vec<usize>,
}

/// A lemma or a tag, or both, with its probability.
pub(super) type Translation = ((Option<String>, Option<Upos>), f64);

impl Translator<'_> {
    /// The translations of each word, the likeliest first.
    pub(super) fn translate(&self, text: &BlindText) -> Vec<Vec<Translation>> {
        let sources: Vec<_> = text.sentences.iter().flat_map(|forms| self.sources(forms)).collect();
        let sources: Vec<_> = sources.iter().map(Vec::as_slice).collect();
        let batches = sources.chunks(words_per_search(self.beam));
        let paths = batches.flat_map(|batch| self.model.search(batch, self.beam.get()));
        text.forms().zip(paths).map(|(form, paths)| self.read_off(form, paths)).collect()
    }

    fn sources(&self, forms: &[String]) -> impl Iterator<Item = Vec<usize>> {
        (0..forms.len()).map(|position| self.model.source(forms, position))
    }

    fn read_off(&self, form: &str, paths: Vec<Path>) -> Vec<Translation> {
        // Several paths can spell one lemma. The map's order also settles ties.
        let mut sums = BTreeMap::<_, f64>::new();
        for Path { written, log_probability, .. } in paths {
            let labels = match &self.model.description.targets {
                Targets::Pieces(known) => {
                    let pieces = written.iter().map(|target| known[target - FIRST_LABEL]);
                    let lemma = self.model.description.pieces.join(pieces);
                    (Some(lemma_or_form(lemma, || form.to_owned())), None)
                }
                Targets::Tags(known) => (None, Some(known[written[0] - FIRST_LABEL])),
            };
            *sums.entry(labels).or_default() += log_probability.exp();
        }
        let mut translations = Vec::from_iter(sums);
        translations.sort_by(|a, b| b.1.total_cmp(&a.1));
        translations
    }
}

/// A word's list, from its ranked translations.
pub(super) fn hypotheses(translations: Vec<Translation>, n_best: NonZeroUsize) -> Vec<Hypothesis> {
    let hypothesis = |((lemma, upos), probability)| Hypothesis {
        lemma,
        upos,
        probability: Some(Probability::nearest(probability)),
    };
    Hypothesis::pruned(translations.into_iter().map(hypothesis), n_best)
}

impl System for Translator<'_> {
    fn tasks(&self) -> Vec<Task> {
        match self.model.description.targets {
            Targets::Pieces(_) => vec![Task::Lemma],
            Targets::Tags(_) => vec![Task::Pos],
        }
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        Ok(Predictions(
            self.translate(text).into_iter().map(|word| hypotheses(word, n_best)).collect(),
        ))
    }
}

impl Trainable for Translator<'_> {
    type Example = Example;

    fn parameters(&self) -> &Parameters {
        &self.model.parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Example> {
        let text = BlindText::of(sentences);
        let sources = text.sentences.iter().flat_map(|forms| self.sources(forms));
        let example = |(source, word)| Example { source, target: self.model.target(word) };
        sources.zip(sentences.iter().flatten()).map(example).collect()
    }

    /// The loss of all targets, divided by the number of words.
    fn loss(&self, batch: &[&Example], mode: Mode) -> Tensor {
        let Model { network, parameters, .. } = self.model;
        // With the longest first, the paths that go on keep their rows.
        let mut batch = batch.to_vec();
        batch.sort_by_key(|example| Reverse(example.target.len()));
        let sources: Vec<_> = batch.iter().map(|example| &example.source[..]).collect();
        let (decoder, mut state) = network.encode(&sources, mode);
        let (mut attentional, mut targets) = (Vec::new(), Vec::new());
        for time in 0..batch[0].target.len() {
            let going_on = || batch.iter().take_while(|example| time < example.target.len());
            let step = |(row, example): (usize, &&Example)| {
                let previous = time.checked_sub(1).map_or(END, |before| example.target[before]);
                Step { source: row, parent: row, previous }
            };
            let steps: Vec<_> = going_on().enumerate().map(step).collect();
            state = decoder.advance(&state, &steps);
            attentional.extend(state.attentional.as_ref().map(Tensor::shallow_clone));
            targets.extend(going_on().map(|example| example.target[time]));
        }
        let scores = decoder.choose(&Tensor::cat(&attentional, 0));
        let targets = indices(targets, parameters.device);
        scores.g_nll_loss(&targets, None::<Tensor>, Reduction::Sum, -100) / batch.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use evalatin::corpus::LabelledWord;
    use evalatin::recipe::{Architecture, Recipe, Size};
    use tch::Device;

    use super::*;
    use crate::nmt::Pieces;
    use crate::nmt::model::UNSEEN;

    #[test]
    fn a_beam_of_one_writes_what_the_loss_likes_best_at_each_step() {
        let word =
            |form: &str| LabelledWord { form: form.into(), lemma: form.into(), upos: Upos::X };
        let sentences = [["arma", "uirumque", "cano"].map(word).to_vec()];
        let recipe = Recipe::find("nmt", Size::Quick).unwrap();
        let Architecture::Nmt(settings) = recipe.settings.architecture else { unreachable!() };
        let pieces = Pieces::learn(&sentences, settings.network.pieces).unwrap();
        let model = &Model::new(&settings.network, Task::Lemma, pieces, &sentences, 1, Device::Cpu);
        let Targets::Pieces(known) = &model.description.targets else { unreachable!() };
        let translator = Translator { model, beam: NonZeroUsize::MIN };
        for Example { source, .. } in translator.examples(&sentences) {
            let [path] = &model.search(&[&source], 1)[0][..] else { panic!("there is one path") };
            let chosen = [&path.written[..], &[END]].concat();
            for time in 0..chosen.len().min(4) {
                let loss = |last| {
                    let target = [&chosen[..time], &[last]].concat();
                    let example = Example { source: source.clone(), target };
                    translator.loss(&[&example], Mode::Evaluate).double_value(&[])
                };
                let mut rivals = (0..FIRST_LABEL + known.len()).filter(|&target| target != UNSEEN);
                assert!(rivals.all(|rival| loss(chosen[time]) <= loss(rival) + 1e-5));
            }
        }
    }
}
