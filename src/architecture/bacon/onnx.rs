//! The network of `evalatin_systems::bacon` as a graph, and the tables that make its input.

use std::num::NonZeroUsize;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::batch::{Batch, label};
use super::{Bacon, BaconNetwork, Description, Inventory, TASKS, WORD_VECTORS};
use crate::architecture::Export;
use crate::architecture::network::spans;
use crate::corpus::{AllowedLemmas, BlindText, Conventions, Task};
use crate::onnx::element::{FLOAT, INT64};
use crate::onnx::{
    Contents, Feed, Front, Graph, Numbers, OnnxError, SENTENCES, Sequences, Session, Weights,
};
use crate::runtime::Backend;
use crate::runtime::protocol::Folders;
use crate::storage::{DESCRIPTION, FileError, read_json};
use crate::submission::{Hypothesis, Predictions};
use crate::vectors::{PackedVectors, Vectors};

/// Marks a model file as one of this architecture.
pub(crate) const ONNX_KIND: u32 = 1;

const SPELLINGS: Sequences =
    Sequences { grid: "grapheme_grid", lengths: "word_lengths", cells: "grapheme_cells" };

/// What turns words into the graph's inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tables {
    inventory: Inventory,
    /// For the words outside the vocabulary.
    vectors: PackedVectors,
}

impl Export for Bacon {
    fn contents(
        &self,
        model: &Path,
        inputs: &Folders,
        numbers: Numbers,
    ) -> Result<Contents, FileError> {
        let Description { inventory, .. } = read_json(&model.join(DESCRIPTION))?;
        let vectors = Vectors::load(inputs.get(WORD_VECTORS)?)?.packed(usize::MAX, i8::MAX);
        let weights = Weights::read(model)?;
        let mut graph = Graph::new("bacon", &weights, numbers);
        let output = probabilities(&mut graph, &self.network)?;
        Ok(Contents::new(graph.finish(&output), ONNX_KIND, &Tables { inventory, vectors }))
    }
}

/// The probabilities of the tags: `[words, tags]`.
fn probabilities(g: &mut Graph, settings: &BaconNetwork) -> Result<String, FileError> {
    SENTENCES.declare(g, ["time", "sentences", "words"]);
    SPELLINGS.declare(g, ["longest_word", "words", "graphemes"]);
    g.input("spellings", INT64, &["graphemes"]);
    for name in ["rows", "last_graphemes"] {
        g.input(name, INT64, &["words"]);
    }
    for (name, width) in [("is_known", "one"), ("is_spelt", "one"), ("unseen_vectors", "width")] {
        g.input(name, FLOAT, &["words", width]);
    }

    let words = g.weight("words")?;
    let graphemes = g.weight("graphemes")?;
    let vectors = g.op("Gather", &[&words, "rows"]);
    let vectors = g.op("Mul", &[&vectors, "is_known"]);
    let vectors = g.op("Add", &[&vectors, "unseen_vectors"]);
    let letters = g.op("Gather", &[&graphemes, "spellings"]);
    let letters = SPELLINGS.pad(g, &letters);
    let spellings = g.lstm(&["speller".into()], &letters, SPELLINGS.lengths)?;
    let spellings = SPELLINGS.unpad(g, &spellings);
    let spellings = g.op("Gather", &[&spellings, "last_graphemes"]);
    let spellings = g.op("Mul", &[&spellings, "is_spelt"]);
    let words = g.along(1, "Concat", &[&vectors, &spellings]);
    let mut states = SENTENCES.pad(g, &words);
    for layer in 0..settings.layers.get() {
        states = g.bilstm(&format!("context.{layer}"), &states, SENTENCES.lengths)?;
    }
    let states = SENTENCES.unpad(g, &states);
    let scores = g.linear("output", &states)?;
    Ok(g.op("Softmax", &[&scores]))
}

impl Front for Tables {
    fn tasks(&self) -> &[Task] {
        &TASKS
    }

    fn predict(
        &self,
        session: &mut Session,
        text: &BlindText,
        _: &AllowedLemmas,
        n_best: NonZeroUsize,
        _: Conventions,
    ) -> Result<Predictions, OnnxError> {
        let unseen = |key: &str| self.vectors.vector(key);
        let Predictions(words) =
            label(text, n_best, Backend::Cpu, &self.inventory, &unseen, |batch| {
                let probabilities =
                    session.run(feed(batch, self.vectors.width()))?.probabilities()?;
                Ok::<_, OnnxError>(probabilities.into_iter().map(f64::from).collect())
            })?;
        Ok(Predictions(
            words.into_iter().map(|ranked| Hypothesis::pruned(ranked, n_best)).collect(),
        ))
    }
}

/// The graph takes a row for each word, where a batch has one for each type.
fn feed(batch: &Batch, width: usize) -> Feed {
    let types = || batch.types.iter().copied();
    let unseen_index = |number| batch.unseen.binary_search(&number).ok();
    let mut unseen_vectors = Vec::new();
    for number in types() {
        match unseen_index(number) {
            Some(index) => unseen_vectors.extend(&batch.unseen_vectors[index * width..][..width]),
            None => unseen_vectors.resize(unseen_vectors.len() + width, 0.0_f32),
        }
    }
    let graphemes = types().flat_map(|number| batch.spellings[number].as_flattened());
    let lengths: Vec<_> = types().map(|number| batch.spellings[number].len()).collect();
    let lasts = spans(lengths.iter().copied()).into_iter().map(|span| span.end as i64 - 1);

    let mut feed = Feed::default();
    feed.vector("rows", types().map(|number| batch.rows[number] as i64).collect());
    feed.matrix(
        "is_known",
        types().map(|number| f32::from(unseen_index(number).is_none())).collect(),
        1,
    );
    feed.matrix("unseen_vectors", unseen_vectors, width);
    feed.matrix("is_spelt", types().map(|number| batch.is_spelt.values[number]).collect(), 1);
    feed.vector("spellings", graphemes.map(|&row| row as i64).collect());
    feed.vector("last_graphemes", lasts.collect());
    SPELLINGS.feed(&mut feed, &lengths);
    SENTENCES.feed(&mut feed, &batch.lengths);
    feed
}
