//! Roughly how long a step takes on one core. The rates were measured on an AMD EPYC (Zen 3) in fp32.

use super::plan::{Action, Plan, Step};
use crate::recipe::{Architecture, JointCorpus, JointNetwork, Recipe, Schedule};
use crate::vectors::Unit;

/// Multiply-adds a second in a network's forward pass, with all else that goes on.
const FORWARD_RATE: f64 = 22e9;
/// Weights a second that an optimiser updates.
const UPDATE_RATE: f64 = 0.8e9;
/// The words in EvaLatin's raw corpora, which stand in until a corpus has been counted.
const CORPUS_WORDS: f64 = 23e6;

/// A network's cost.
struct Size {
    multiply_adds_per_word: f64,
    weights: f64,
    words_per_batch: f64,
    epochs: f64,
}

/// For a network, the time of all the epochs that it is allowed.
pub(super) fn seconds(plan: &Plan, step: &Step) -> f64 {
    let corpus_words =
        |corpus: &Step| match (corpus.record().ok().and_then(|done| done.words), &corpus.action) {
            (Some(words), _) => words as f64,
            (None, Action::Corpus(share) | Action::FoldedCorpus(JointCorpus { share, .. })) => {
                CORPUS_WORDS * share.get()
            }
            _ => 0.0,
        };
    match &step.action {
        Action::Corpus(_) | Action::FoldedCorpus(_) => corpus_words(step) / 1e6,
        Action::LemmaList(_) | Action::Onnx(..) => 5.0,
        Action::Vectors(unit, settings) => {
            let microseconds_per_word = match unit {
                Unit::Word => 2.0 + settings.width.get() as f64 / 32.0,
                Unit::Grapheme => 1.1,
            };
            corpus_words(&plan.steps[step.needs[0]])
                * settings.epochs.get() as f64
                * microseconds_per_word
                / 1e6
        }
        Action::Train(recipe, set) => size(recipe).map_or(1.0, |size| {
            let words = set.data.train.iter().flatten().count() as f64;
            // The backward pass costs twice the forward one.
            let passes = 3.0 * size.multiply_adds_per_word / FORWARD_RATE;
            size.epochs * words * (passes + size.weights / UPDATE_RATE / size.words_per_batch)
        }),
        Action::Predict(recipe, texts) | Action::Command(recipe, _, texts) => {
            size(recipe).map_or(1.0, |size| {
                let words = texts.iter().map(|text| text.forms().count()).sum::<usize>() as f64;
                1.0 + words * size.multiply_adds_per_word / FORWARD_RATE
            })
        }
    }
}

/// The factors are the mean counts of steps, words and types in EvaLatin's training set.
fn size(recipe: &Recipe) -> Option<Size> {
    let lstm = |input: usize, hidden: usize| (4 * hidden * (input + hidden)) as f64;
    let sized =
        |multiply_adds_per_word, weights, words_per_example: f64, schedule: &Schedule| Size {
            multiply_adds_per_word,
            weights,
            words_per_batch: words_per_example * schedule.batch_size.get() as f64,
            epochs: schedule.max_epochs.get() as f64,
        };
    Some(match &recipe.settings.architecture {
        Architecture::Bacon(bacon) => {
            let (width, hidden) = (bacon.word_vectors.width.get(), bacon.network.hidden.get());
            let upper_layers = (bacon.network.layers.get() - 1) as f64;
            let layers = 2.0 * (lstm(width, hidden) + upper_layers * lstm(2 * hidden, hidden));
            sized(layers, layers + 43e3 * width as f64, 18.0, &bacon.schedule)
        }
        Architecture::Transducer(transducer) => {
            let hidden = transducer.network.hidden.get();
            let (encoder, decoder) =
                (lstm(0, hidden), lstm(2 * hidden + transducer.network.actions.get(), hidden));
            sized(
                10.0 * encoder + 6.5 * decoder,
                2.0 * encoder + decoder,
                1.0,
                &transducer.schedule,
            )
        }
        Architecture::Nmt(nmt) => {
            let hidden = nmt.network.hidden.get();
            let (stack, table) = (
                nmt.network.layers.get() as f64 * lstm(hidden, hidden),
                (nmt.network.pieces.get() * hidden) as f64,
            );
            sized(11.0 * stack + 1.5 * table, 4.0 * stack + 3.0 * table, 1.0, &nmt.schedule)
        }
        Architecture::Joint(joint) => {
            let JointNetwork { embeddings, hidden, layers, members, .. } = joint.network;
            let (narrow, hidden, members) =
                (embeddings.get() as f64, hidden.get(), members.get() as f64);
            let layers = 2.0 * layers.get() as f64 * lstm(2 * hidden, hidden);
            sized(
                members * (layers + 5e3 * narrow),
                members * (layers + 1e4 * narrow),
                1.0,
                &joint.schedule,
            )
        }
        Architecture::Onnx { .. }
        | Architecture::Lookup {}
        | Architecture::Ensemble { .. }
        | Architecture::Command { .. } => {
            return None;
        }
    })
}
