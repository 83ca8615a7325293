use std::iter;
use std::num::NonZeroUsize;

use evalatin::corpus::{BlindText, Sentence, Task};
use evalatin::random::stream;
use evalatin::recipe::Unseen;
use evalatin::submission::{Hypothesis, Predictions, Probability};
use evalatin::system::{System, SystemError};
use evalatin::vectors::Vectors;
use evalatin::vectors::graphemes::{self, key};
use rand::Rng;
use rand_distr::StandardNormal;
use serde::Serialize;
use tch::{Kind, Reduction, Tensor};

use super::Model;
use super::network::Batch;
use crate::nn::{Mode, Parameters, distinct, indices, upload};
use crate::train::Trainable;

const SENTENCES_PER_PREDICTION: usize = 32;

/// A [`Model`], and what it does with words outside its vocabulary.
#[derive(Debug)]
pub struct Tagger<'a> {
    model: &'a Model,
    unseen: UnseenVector<'a>,
}

#[derive(Debug)]
enum UnseenVector<'a> {
    Own(&'a Vectors),
    Shared(Vec<f32>),
}

/// A training sentence.
#[derive(Debug, Serialize)]
pub struct Example {
    keys: Vec<String>,
    tags: Vec<i64>,
}

impl<'a> Tagger<'a> {
    /// Unseen words get their vector from `words`, the vectors that the model started from.
    pub fn with_fasttext(model: &'a Model, words: &'a Vectors) -> Self {
        Self { model, unseen: UnseenVector::Own(words) }
    }

    /// The tagger that a recipe's `unseen` asks for, in the draw with this index.
    pub fn for_draw(
        model: &'a Model,
        unseen: Unseen,
        words: &'a Vectors,
        seed: u64,
        draw: usize,
    ) -> Self {
        match unseen {
            Unseen::Fasttext => Self::with_fasttext(model, words),
            Unseen::Mean => Self { model, unseen: UnseenVector::Shared(model.network.mean_word()) },
            // AllenNLP draws the rows that have no pretrained vector from this distribution. Since
            // no training word uses the row, drawing it now equals drawing it before training.
            Unseen::UntrainedRow => {
                let (mean, deviation) = model.description.word_spread;
                // Epochs count their streams up from 1, and draws count down from the end.
                let normal =
                    stream(seed, u64::MAX - draw as u64).sample_iter::<f64, _>(StandardNormal);
                let row = normal
                    .take(model.description.word_width as usize)
                    .map(|z| (mean + deviation * z) as f32);
                Self { model, unseen: UnseenVector::Shared(row.collect()) }
            }
        }
    }

    fn batch(&self, sentences: &[&[String]]) -> Batch {
        let (keys, types) = distinct(sentences.iter().copied().flatten());
        let (mut rows, mut unseen_types, mut unseen_vectors) = (Vec::new(), Vec::new(), Vec::new());
        let (mut spellings, mut is_spelt) = (Vec::new(), Vec::new());
        for (number, key) in keys.into_iter().enumerate() {
            let row = self.model.description.vocabulary.binary_search(key).ok();
            rows.push(row.unwrap_or(0));
            if row.is_none() {
                unseen_types.push(number);
                unseen_vectors.extend(match &self.unseen {
                    UnseenVector::Own(vectors) => vectors.vector(key),
                    UnseenVector::Shared(row) => row.clone(),
                });
            }
            // `is_spelt` cancels the state of an empty word's stand-in.
            spellings.push(graphemes::rows(key).map(|row| [row]).collect());
            is_spelt.push(f32::from(!key.is_empty()));
        }

        let device = self.model.parameters.device;
        let indices = |values: &[usize]| indices(values.iter().copied(), device);
        let matrix = |values: &[f32], width| upload(values, device).view([-1, width]);
        Batch {
            rows: indices(&rows),
            unseen: (!unseen_types.is_empty()).then(|| {
                (indices(&unseen_types), matrix(&unseen_vectors, self.model.description.word_width))
            }),
            spellings,
            is_spelt: matrix(&is_spelt, 1),
            types: indices(&types),
            lengths: sentences.iter().map(|keys| keys.len()).collect(),
        }
    }

    /// The hypotheses for each word of some sentences, one sentence after another.
    fn label(
        &self,
        sentences: &[&[String]],
        n_best: usize,
    ) -> Result<Vec<Vec<Hypothesis>>, tch::TchError> {
        let tags = &self.model.description.tags;
        let n_best = n_best.min(tags.len());
        let scores = self.model.network.forward(&self.batch(sentences), Mode::Evaluate);
        let (probabilities, ranked) =
            scores.softmax(1, Kind::Double).topk(n_best as i64, 1, true, true);
        let (probabilities, ranked) =
            (Vec::<f64>::try_from(probabilities.view(-1))?, Vec::<i64>::try_from(ranked.view(-1))?);
        let hypotheses = iter::zip(probabilities, ranked).map(|(probability, index)| Hypothesis {
            lemma: None,
            upos: Some(tags[index as usize]),
            // Without rivals, a probability would only triple the size of a submission.
            probability: (n_best > 1).then(|| Probability::nearest(probability)),
        });
        Ok(hypotheses.collect::<Vec<_>>().chunks(n_best).map(<[_]>::to_vec).collect())
    }
}

impl System for Tagger<'_> {
    fn tasks(&self) -> Vec<Task> {
        vec![Task::Pos]
    }

    fn predict(
        &mut self,
        text: &BlindText,
        n_best: NonZeroUsize,
    ) -> Result<Predictions, SystemError> {
        let _no_graph = tch::no_grad_guard();
        let keys: Vec<Vec<_>> = text
            .sentences
            .iter()
            .map(|forms| forms.iter().map(|form| key(form)).collect())
            .collect();
        // Sentences of like length keep every step of the LSTM full.
        let mut order: Vec<_> = (0..keys.len()).filter(|&index| !keys[index].is_empty()).collect();
        order.sort_by_key(|&index| keys[index].len());
        let mut labelled = vec![Vec::new(); keys.len()];
        for batch in order.chunks(SENTENCES_PER_PREDICTION) {
            let sentences: Vec<_> = batch.iter().map(|&index| &keys[index][..]).collect();
            let mut words =
                self.label(&sentences, n_best.get()).map_err(SystemError::failed)?.into_iter();
            for &index in batch {
                labelled[index].extend(words.by_ref().take(keys[index].len()));
            }
        }
        Ok(Predictions(labelled.into_iter().flatten().collect()))
    }
}

impl Trainable for Tagger<'_> {
    type Example = Example;

    fn parameters(&self) -> &Parameters {
        &self.model.parameters
    }

    fn examples(&self, sentences: &[Sentence]) -> Vec<Example> {
        let tag = |upos| {
            self.model
                .description
                .tags
                .binary_search(&upos)
                .expect("the model was built from this data") as i64
        };
        let example = |sentence: &Sentence| {
            let (keys, tags) =
                sentence.iter().map(|word| (key(&word.form), tag(word.upos))).unzip();
            Example { keys, tags }
        };
        sentences.iter().map(example).collect()
    }

    /// Cross-entropy, averaged within each sentence and then over sentences, as AllenNLP does.
    fn loss(&self, batch: &[&Example], mode: Mode) -> Tensor {
        let device = self.model.parameters.device;
        let sentences: Vec<_> = batch.iter().map(|example| &example.keys[..]).collect();
        let tags: Vec<_> = batch.iter().flat_map(|example| &example.tags).copied().collect();
        let shares = sentences
            .iter()
            .flat_map(|keys| iter::repeat_n(1.0 / (keys.len() * batch.len()) as f32, keys.len()));
        let scores = self.model.network.forward(&self.batch(&sentences), mode);
        let losses = scores.cross_entropy_loss(
            &upload(&tags, device),
            None::<Tensor>,
            Reduction::None,
            -100,
            0.0,
        );
        losses.dot(&upload(&shares.collect::<Vec<_>>(), device))
    }
}
