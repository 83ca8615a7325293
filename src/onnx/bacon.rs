//! The network of `evalatin_systems::bacon` as a graph, and the tables that make its input.

use std::num::NonZeroUsize;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::OnnxError;
use super::graph::{Graph, Numbers};
use super::proto::element::{FLOAT, INT64};
use super::sequences::{SENTENCES, Sequences};
use super::session::{Feed, Session};
use super::weights::Weights;
use crate::corpus::Upos;
use crate::recipe::BaconNetwork;
use crate::storage::{DESCRIPTION, FileError, read_json};
use crate::submission::{Hypothesis, Probability};
use crate::vectors::graphemes::{key, rows};
use crate::vectors::{PackedVectors, Vectors};

const SPELLINGS: Sequences =
    Sequences { grid: "grapheme_grid", lengths: "word_lengths", cells: "grapheme_cells" };

/// The part of the worker's description of a model that is needed here.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Inventory {
    tags: Vec<Upos>,
    /// Sorted.
    vocabulary: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tables {
    inventory: Inventory,
    /// For the words outside the vocabulary.
    vectors: PackedVectors,
}

pub(super) fn graph(
    settings: &BaconNetwork,
    weights: &Weights,
    numbers: Numbers,
) -> Result<super::proto::Graph, FileError> {
    let mut g = Graph::new("bacon", weights, numbers);
    SENTENCES.declare(&mut g, ["time", "sentences", "words"]);
    SPELLINGS.declare(&mut g, ["longest_word", "words", "graphemes"]);
    g.input("spellings", INT64, &["graphemes"]);
    for name in ["rows", "last_graphemes"] {
        g.input(name, INT64, &["words"]);
    }
    for (name, width) in [("is_known", "one"), ("is_spelt", "one"), ("unseen_vectors", "width")] {
        g.input(name, FLOAT, &["words", width]);
    }

    let (words, graphemes) = (g.weight("words")?, g.weight("graphemes")?);
    let vectors = g.op("Gather", &[&words, "rows"]);
    let vectors = g.op("Mul", &[&vectors, "is_known"]);
    let vectors = g.op("Add", &[&vectors, "unseen_vectors"]);
    let letters = g.op("Gather", &[&graphemes, "spellings"]);
    let letters = SPELLINGS.pad(&mut g, &letters);
    let spellings = g.lstm(&["speller".into()], &letters, SPELLINGS.lengths)?;
    let spellings = SPELLINGS.unpad(&mut g, &spellings);
    let spellings = g.op("Gather", &[&spellings, "last_graphemes"]);
    let spellings = g.op("Mul", &[&spellings, "is_spelt"]);
    let words = g.along(1, "Concat", &[&vectors, &spellings]);
    let mut states = SENTENCES.pad(&mut g, &words);
    for layer in 0..settings.layers.get() {
        states = g.bilstm(&format!("context.{layer}"), &states, SENTENCES.lengths)?;
    }
    let states = SENTENCES.unpad(&mut g, &states);
    let scores = g.linear("output", &states)?;
    let probabilities = g.op("Softmax", &[&scores]);
    Ok(g.finish(&probabilities))
}

impl Tables {
    /// From the folders of a model and of its word vectors.
    pub(super) fn read(model: &Path, vectors: &Path) -> Result<Self, FileError> {
        let vectors = Vectors::load(vectors)?.packed(usize::MAX, i8::MAX);
        Ok(Self { inventory: read_json(&model.join(DESCRIPTION))?, vectors })
    }

    /// The hypotheses for each word of a sentence that is not empty.
    pub(super) fn label(
        &self,
        session: &mut Session,
        forms: &[String],
        n_best: NonZeroUsize,
    ) -> Result<Vec<Vec<Hypothesis>>, OnnxError> {
        let tags = &self.inventory.tags;
        let of_word = |probabilities: &[f32]| {
            let mut ranked: Vec<_> = tags.iter().zip(probabilities).collect();
            ranked.sort_by(|a, b| b.1.total_cmp(a.1));
            let hypothesis = |(&tag, &probability): (&Upos, &f32)| Hypothesis {
                lemma: None,
                upos: Some(tag),
                probability: Some(Probability::nearest(probability.into())),
            };
            Hypothesis::pruned(ranked.into_iter().map(hypothesis), n_best)
        };
        Ok(session.run(self.feed(forms))?.chunks(tags.len()).map(of_word).collect())
    }

    fn feed(&self, forms: &[String]) -> Feed {
        let (mut feed, width) = (Feed::default(), self.vectors.width());
        let keys: Vec<_> = forms.iter().map(|form| key(form)).collect();
        let known: Vec<_> =
            keys.iter().map(|key| self.inventory.vocabulary.binary_search(key).ok()).collect();
        let unseen = keys.iter().zip(&known).flat_map(|(key, row)| match row {
            Some(_) => vec![0.0; width],
            None => self.vectors.vector(key),
        });
        feed.matrix("unseen_vectors", unseen.collect(), width);
        feed.vector("rows", known.iter().map(|row| row.unwrap_or(0) as i64).collect());
        feed.matrix("is_known", known.iter().map(|row| f32::from(row.is_some())).collect(), 1);
        feed.matrix("is_spelt", keys.iter().map(|key| f32::from(!key.is_empty())).collect(), 1);

        let (mut graphemes, mut lengths, mut lasts) = (Vec::new(), Vec::new(), Vec::new());
        for key in &keys {
            let before = graphemes.len();
            graphemes.extend(rows(key).map(|row| row as i64));
            lengths.push(graphemes.len() - before);
            lasts.push(graphemes.len() as i64 - 1);
        }
        feed.vector("spellings", graphemes);
        feed.vector("last_graphemes", lasts);
        SPELLINGS.feed(&mut feed, &lengths);
        SENTENCES.feed(&mut feed, &[forms.len()]);
        feed
    }
}
