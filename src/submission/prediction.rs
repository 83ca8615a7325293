use serde::{Deserialize, Serialize};

use crate::corpus::{BLANK, Document, Upos};

/// A probability in ten-thousandths. Integers add up alike on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Probability(pub u16);

impl Probability {
    /// A probability of 1.
    pub const CERTAIN: Self = Self(10_000);

    /// The nearest to a number from 0 to 1.
    pub fn nearest(probability: f64) -> Self {
        Self((probability.clamp(0.0, 1.0) * f64::from(Self::CERTAIN.0)).round() as u16)
    }
}

/// One analysis of a word. A label is absent where the system does not attempt that task.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hypothesis {
    /// The lemma.
    pub lemma: Option<String>,
    /// The tag.
    pub upos: Option<Upos>,
    /// The system's confidence in the two together, if it has one.
    pub probability: Option<Probability>,
}

/// For each word of a text, its hypotheses with the best first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Predictions(pub Vec<Vec<Hypothesis>>);

impl Predictions {
    /// The text with each word's best hypothesis filled in.
    pub fn fill_in(&self, blind: &Document) -> Document {
        blind.relabelled(|index| {
            let best = self.0.get(index).and_then(|hypotheses| hypotheses.first());
            let lemma = best.and_then(|best| best.lemma.as_deref());
            (lemma.unwrap_or(BLANK), best.and_then(|best| best.upos).map_or(BLANK, Upos::name))
        })
    }
}
