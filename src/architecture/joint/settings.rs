use std::num::NonZeroUsize;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::architecture::network::Schedule;
use crate::dataset::Fraction;
use crate::vectors::SkipGram;

/// The settings of the joint tagger and lemmatiser.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Joint {
    /// The raw text that the vectors and the word counts come from.
    pub corpus: JointCorpus,
    /// The fastText vectors.
    pub vectors: SkipGram,
    /// What the model knows of words.
    pub lexicon: JointLexicon,
    /// The network.
    pub network: JointNetwork,
    /// What only training does.
    pub training: JointTraining,
    /// The training loop. A batch is measured in words.
    pub schedule: Schedule,
    /// What applies only after training.
    pub prediction: JointPrediction,
}

/// Which raw text is read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointCorpus {
    /// The share of each corpus's files that is used.
    pub share: Fraction,
    /// The manifest's raw corpora that are left out, for instance because of their licences.
    pub except: Vec<String>,
}

/// What the model knows of words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointLexicon {
    /// The most words that keep a vector, and the most n-grams.
    pub vectors: NonZeroUsize,
    /// Words that are rarer in the raw text count as absent from it.
    pub min_count: u64,
    /// The manifest's source of a LiLa lemma bank, if one is used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lemma_list: Option<String>,
    /// Whether numbers, Greek, lacunae and punctuation are labelled by rule.
    pub guidelines: bool,
    /// Whether the model is meant for any edition. Prediction then reads medieval spellings as
    /// classical ones, heeds `v` and macrons, and labels acclamations and bare enclitics by rule.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub respell: bool,
    /// Evidence that the network does not get.
    pub without: Ablation,
}

/// Evidence to withhold from the network, to measure what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ablation {
    /// It gets everything.
    Nothing,
    /// The vectors.
    Vectors,
    /// Which endings a candidate's stem has in the raw text.
    Paradigms,
    /// How often a candidate and its form have each tag in the annotated text.
    TagCounts,
    /// The lemma list.
    LemmaList,
}

/// The sizes of the joint network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointNetwork {
    /// The width of embeddings, and of a candidate's state.
    pub embeddings: NonZeroUsize,
    /// Units in each direction of the BiLSTM.
    pub hidden: NonZeroUsize,
    /// Its layers.
    pub layers: NonZeroUsize,
    /// Dropout on the input of each layer.
    pub dropout: Fraction,
    /// How many such networks are trained side by side. Their probabilities are averaged.
    pub members: NonZeroUsize,
}

/// What only training does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointTraining {
    /// How often a rare form is shown as if it were new.
    pub new_forms: Fraction,
    /// How often the lemmas of such a form are shown as new too.
    pub new_lemmas: Fraction,
    /// The share of the sentences of `data.corpora` that each epoch draws.
    pub corpora_share: Fraction,
}

/// How a trained model labels the test texts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JointPrediction {
    /// The most hypotheses that are stored for a word.
    pub n_best: NonZeroUsize,
}
