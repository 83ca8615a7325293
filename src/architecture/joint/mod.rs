//! Our joint tagger and lemmatiser. `docs/joint.md` describes the design.
//!
//! A [`Labeller`] makes the network's input and decodes its output, for the worker and for ONNX alike.

mod allowed;
mod analysis;
mod batch;
mod bundle_table;
mod capitals;
mod decoding;
mod encodings;
mod example;
mod feature_decoding;
mod front;
mod group;
mod heuristics;
mod index;
mod inflection;
mod labeller;
mod lemma_list;
mod lexicon;
mod lexicon_file;
mod memory;
mod morphology;
mod onnx;
mod respelling;
mod rules;
mod settings;
mod steps;
mod supervision;
mod symbols;
mod token_rules;
mod word_counts;

use serde_json::json;

pub use self::analysis::CANDIDATES;
pub use self::batch::{Batch, CASINGS, Shape};
pub use self::decoding::{CELLS, FeatureOutput, Output};
pub use self::example::{Example, FeatureTargets, Targets};
pub(super) use self::front::JointFront;
pub use self::labeller::Labeller;
pub use self::lemma_list::LemmaList;
pub use self::lexicon::{Lexicon, Resources, TAGS};
pub use self::lexicon_file::LexiconFile;
pub(super) use self::onnx::ONNX_KIND;
pub use self::settings::{
    Ablation, Joint, JointCorpus, JointLexicon, JointNetwork, JointPrediction, JointTraining,
};
use self::steps::{Folded, LemmaListStep};
pub use self::supervision::NEAREST;
pub use self::word_counts::WordCounts;
use super::learner::Revisions;
use super::network::{Cost, InWorker, lstm_weights};
use super::raw::{CorpusStep, VectorsStep};
use super::{Design, Export, PlanError, Planner, Request, Route};
use crate::corpus::Task;
use crate::dataset::DataSettings;
use crate::submission::Modality;
use crate::vectors::Unit;

/// The input with the [`WordCounts`].
const CORPUS: &str = "corpus";
const VECTORS: &str = "vectors";
const LEMMA_LIST: &str = "lemma list";

const REVISIONS: Revisions = Revisions { training: 2, prediction: 1 };

impl Design for Joint {
    fn tasks(&self) -> Option<&[Task]> {
        Some(lexicon::TASKS)
    }

    fn modality(&self, data: &DataSettings) -> Modality {
        if self.lexicon.lemma_list.is_some() { Modality::Open } else { Modality::of(data) }
    }

    fn takes_seed(&self) -> bool {
        true
    }

    fn training_revision(&self) -> u32 {
        REVISIONS.training
    }

    fn fault(&self) -> Option<String> {
        self.learner().fault()
    }

    fn plan(&self, request: &Request, planner: &mut Planner) -> Result<Route, PlanError> {
        let JointCorpus { share, except } = &self.corpus;
        let mut corpus = CorpusStep::<Folded>::new(planner.dataset, *share, except, json!(share))?;
        let unruled =
            token_rules::contradicted(&self.lexicon, &planner.training_set(request)?.data);
        if !unruled.is_empty() {
            // The network labels these tokens, so they need vectors. The corpus's key leads to that
            // of the training, so a model that was cached with the rule is not reused.
            corpus = corpus.cut_by(Folded::keeping(&unruled), json!([share, unruled]));
        }
        let words = corpus.words();
        let corpus = planner.plan.add(corpus);
        let vectors =
            VectorsStep { settings: self.vectors.clone(), unit: Unit::Word, corpus, words };
        let mut inputs = vec![(CORPUS, corpus), (VECTORS, planner.plan.add(vectors))];
        if let Some(source) = &self.lexicon.lemma_list {
            let digests = planner.dataset.source_digests([source])?;
            inputs.push((
                LEMMA_LIST,
                planner.plan.add(LemmaListStep { source: source.clone(), digests }),
            ));
        }
        planner.learn(request, self.learner(), inputs)
    }

    fn export(&self) -> Option<&dyn Export> {
        Some(self)
    }
}

impl Joint {
    fn learner(&self) -> InWorker {
        InWorker { revisions: REVISIONS, cost: self.cost(), schedule: self.schedule.clone() }
    }

    fn cost(&self) -> Cost {
        /// For each unit of an embedding: the multiply-adds of a word's candidates, and the table's rows.
        const CANDIDATE_WORK: f64 = 5e3;
        const SYMBOLS: f64 = 1e4;
        let JointNetwork { embeddings, hidden, layers, members, .. } = self.network;
        let [embeddings, layers, members] =
            [embeddings, layers, members].map(|size| size.get() as f64);
        let context = 2.0 * layers * lstm_weights(2 * hidden.get(), hidden.get());
        Cost {
            multiply_adds_per_word: members * (context + CANDIDATE_WORK * embeddings),
            weights: members * (context + SYMBOLS * embeddings),
            words_per_example: 1.0,
        }
    }
}
