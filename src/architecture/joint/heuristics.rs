//! The rules that prediction applies around the network, for each kind of text that a model is for.

use serde::{Deserialize, Serialize};

/// The kind of text that a model is meant to label. A recipe chooses it with `lexicon.respell`.
///
/// Lexicon files hold the index of the variant, so the order must stay.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) enum InputKind {
    /// Text that is spelt like the training data, as a task's test set is.
    #[default]
    Corpus,
    /// Any edition, which may have medieval spellings, `v`, macrons and liturgical words.
    Edition,
}

/// What prediction does beyond asking the network. None of it affects training.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heuristics {
    /// Whether medieval spellings are read as classical ones.
    pub(super) respells: bool,
    /// Whether a `v`, a macron or the shape of a name may rule out lemmas and features.
    pub(super) heeds_clues: bool,
    /// Whether `amen` and its like are labelled by rule.
    pub(super) labels_acclamations: bool,
    /// Whether a bare `que` or `ue` after a word may be labelled by rule as its enclitic.
    pub(super) labels_bare_enclitics: bool,
    /// Whether `patremfamilias` is read as `patrem`, `imo` as `immo` where that fits, and `quaesumus`
    /// as a form of `quaeso`. Models of earlier formats do without, and so keep their labels.
    pub(super) reads_variants: bool,
    /// Whether a capital may decide for a name, as in `Maria`. Those models do without this too.
    pub(super) heeds_capitals: bool,
    /// The penalty, in nats, for a lemma that neither the annotated text nor the lemma list has.
    pub(super) non_word_penalty: f32,
    /// Candidate lemmas whose prior score is this far below the best are pruned, to save time.
    pub(super) pruning_margin: f32,
}

impl InputKind {
    pub(super) fn heuristics(self, is_latest_format: bool) -> Heuristics {
        let is_edition = matches!(self, Self::Edition);
        Heuristics {
            respells: is_edition,
            heeds_clues: is_edition,
            labels_acclamations: is_edition,
            labels_bare_enclitics: is_edition,
            reads_variants: is_edition && is_latest_format,
            heeds_capitals: is_edition && is_latest_format,
            non_word_penalty: if is_edition { 0.5 } else { 0.0 },
            pruning_margin: if is_edition { 8.0 } else { f32::INFINITY },
        }
    }
}
