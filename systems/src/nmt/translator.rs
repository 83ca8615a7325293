use std::num::NonZeroUsize;

use evalatin::architecture::nmt::{Batch, Example, label};
use evalatin::corpus::{BlindText, Sentence, Task};
use evalatin::submission::Predictions;
use evalatin::system::{System, SystemError};
use tch::{Reduction, Tensor};

use super::Model;
use super::decoder::{Step, send};
use crate::nn::{IGNORED_TARGET, Mode, Parameters, UploadBuffer};
use crate::train::Trainable;

/// Some models as one system, and how widely they search. It is the first that is trained.
#[derive(Clone, Copy, Debug)]
pub struct Translator<'a> {
    /// One or more models, each for another task.
    pub models: &'a [Model],
    /// The width of the beam; 1 is greedy.
    pub beam: NonZeroUsize,
}

impl System for Translator<'_> {
    fn tasks(&self) -> Vec<Task> {
        self.models.iter().map(|model| model.description.task()).collect()
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let _no_grad = tch::no_grad_guard();
        let translate =
            |model: &Model| model.description.translate(&model.network, text, self.beam);
        Ok(label(self.models.iter().map(translate).collect(), n_best))
    }
}

impl Trainable for Translator<'_> {
    type Example = Example;
    type Batch = Batch;

    fn parameters(&self) -> &Parameters {
        &self.models[0].parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Example> {
        sentences
            .iter()
            .flat_map(|sentence| self.models[0].description.examples(sentence))
            .collect()
    }

    /// OpenNMT sorts its examples by the length of the source, and then by that of the target.
    fn bucket(example: &Example) -> usize {
        let [source, target] = example.lengths();
        source << u16::BITS | target
    }

    fn batcher(&self) -> impl Fn(&[&Example], &[u64]) -> Batch + Sync {
        let backend = self.parameters().backend;
        move |examples, _| Batch::new(examples, backend)
    }

    /// The loss of all targets, divided by the number of words.
    fn batch_loss(&self, batch: &Batch, mode: Mode) -> Tensor {
        let network = &self.models[0].network;
        let uploads = &UploadBuffer::new(network.backend);
        let mut before = None;
        let steps = batch
            .steps
            .iter()
            .map(|moves| Step::new(uploads, moves, before.replace(&moves.spans[..])));
        let steps = Vec::from_iter(steps);
        let written = send(uploads, &batch.written);
        let targets =
            batch.targets.iter().map(|target| target.map_or(IGNORED_TARGET, |it| it as i64));
        let targets = uploads.list(&Vec::from_iter(targets));

        let mut decoder = network.decoder(&batch.sources, uploads, mode);
        let paths = Vec::from_iter(batch.steps.iter().map(|moves| moves.parents.len() as i64));
        let shares = decoder.shares(&written).split_with_sizes(paths, 0);
        let attentional = Vec::from_iter(
            shares.iter().zip(&steps).map(|(shares, step)| decoder.step(shares, step)),
        );
        let scores = decoder.choose(&Tensor::cat(&attentional, 0));
        let loss = scores.g_nll_loss(&targets, None::<Tensor>, Reduction::Sum, IGNORED_TARGET);
        loss / batch.sources.spans.len() as f64
    }
}

#[cfg(test)]
mod tests {
    use std::slice;

    use evalatin::architecture::nmt::{Description, Pieces};
    use evalatin::corpus::{LabelledWord, Upos};
    use evalatin::recipe::{Architecture, Recipe, Size};
    use evalatin::runtime::Backend;
    use evalatin::submission::Probability;

    use super::*;

    /// The search and training call the decoder in different ways, so this checks each by the other.
    #[test]
    fn the_search_gives_a_tag_the_probability_that_the_loss_does() {
        let word = |upos| LabelledWord::new("arma", "arma", upos);
        let sentences = [Upos::Noun, Upos::Verb, Upos::Adj].map(|upos| vec![word(upos)]);
        let recipe = Recipe::find("nmt", Size::Quick).unwrap();
        let Architecture::Nmt(settings) = recipe.settings.architecture else { unreachable!() };
        let pieces = Pieces::learn(&sentences, settings.network.pieces.get());
        let model = Model::new(
            Description::of_tags(&settings.network, pieces, &sentences),
            1,
            Backend::Cpu,
        );
        let beam = NonZeroUsize::new(3).unwrap();
        let mut translator = Translator { models: slice::from_ref(&model), beam };
        let ranked = translator.predict(&BlindText::of(&sentences[..1]), beam).unwrap().0.remove(0);
        assert_eq!(ranked.len(), 3);
        for hypothesis in ranked {
            let examples = translator.examples(&[vec![word(hypothesis.labels.upos().unwrap())]]);
            let loss = translator.loss(&[&examples[0]], Mode::Evaluate).double_value(&[]);
            assert_eq!(hypothesis.probability, Some(Probability::nearest((-loss).exp())));
        }
    }
}
