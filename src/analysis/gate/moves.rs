//! Figures that differ from a snapshot's, and which of them fail.

use crate::dataset::Manifest;
use crate::metric::Metric;
use crate::score::Scorecard;

/// Which moves fail a check.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    /// The points that a figure may move.
    pub points: f64,
    /// Whether a larger gain fails too.
    pub gains_fail: bool,
}

impl Tolerance {
    /// Whether a move is within bounds.
    pub fn allows(self, moved: &Move) -> bool {
        // A move of just the tolerance passes, whatever rounding made of it.
        let limit = self.points * (1.0 + 1e-9);
        moved.gain() >= -limit && (!self.gains_fail || moved.gain() <= limit)
    }
}

/// A figure that is not what the snapshot has.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// The system.
    pub system: String,
    /// The metric.
    pub metric: Metric,
    /// The name of the split.
    pub split: String,
    /// The name of the text; none for the split's mean.
    pub text: Option<String>,
    /// The snapshot's figure, in percent.
    pub before: Option<f64>,
    /// The present figure, in percent.
    pub after: Option<f64>,
}

impl Move {
    /// The gain in points. A figure that appears gains infinitely, and one that vanishes loses so.
    pub fn gain(&self) -> f64 {
        self.after.unwrap_or(f64::NEG_INFINITY) - self.before.unwrap_or(f64::NEG_INFINITY)
    }

    /// The figures of each text and split that differ between two of a system's scorecards.
    pub(super) fn between(
        system: &str,
        before: &Scorecard,
        after: &Scorecard,
        manifest: &Manifest,
    ) -> Vec<Self> {
        let mut moves = Vec::new();
        for metric in manifest.metrics() {
            for split in manifest.shown_splits() {
                for text in split.texts.iter().map(|text| Some(&text.name)).chain([None]) {
                    let on = text.unwrap_or(&split.name);
                    moves.push(Self {
                        system: system.to_owned(),
                        metric,
                        split: split.name.clone(),
                        text: text.cloned(),
                        before: before.on(manifest, on, metric),
                        after: after.on(manifest, on, metric),
                    });
                }
            }
        }
        moves.retain(|figure| figure.before != figure.after);
        moves
    }
}
