use crate::corpus::BlindText;
use crate::dataset::{Dataset, Text};
use crate::plan::History;
use crate::recipe::Recipe;
use crate::submission::{Parses, Predictions, Provenance, Record, TextRecord, score_predictions};

use super::RunError;

/// A system's scored predictions on the test texts.
#[derive(Debug)]
pub(super) struct Outcome {
    pub(super) name: String,
    pub(super) record: Record,
    /// For each draw, the predictions for each text.
    pub(super) draws: Vec<Vec<Predictions>>,
    pub(super) parses: Parses,
}

impl Outcome {
    /// Scores a recipe's draws.
    pub(super) fn score(
        recipe: &Recipe,
        History { modality, training, provenance, extra_words, parses }: History,
        dataset: &Dataset,
        texts: &[BlindText],
        draws: Vec<Vec<Predictions>>,
    ) -> Result<Self, RunError> {
        let manifest = &dataset.manifest;
        let counted = |draw: Vec<Predictions>| {
            Vec::from_iter(draw.into_iter().map(|text| text.counted(&manifest.scoring)))
        };
        let draws = Vec::from_iter(draws.into_iter().map(counted));
        let mut extra_words = extra_words.into_iter();
        let describe = |(text, blind): (&Text, _)| {
            TextRecord::of(&text.name, blind, extra_words.next().flatten())
        };
        let texts = Vec::from_iter(manifest.texts().zip(texts).map(describe));
        let score = |draw: &Vec<Predictions>| score_predictions(dataset, &texts, draw, &parses);
        let record = Record {
            format: Record::format_for(manifest, &parses),
            manifest: manifest.name.clone(),
            gold: manifest.gold_digest()?,
            modality,
            reproduces: recipe.settings.reproduces.clone(),
            draws: draws.iter().map(score).collect::<Result<_, _>>()?,
            texts,
            training,
            provenance: Provenance { title: recipe.title.clone(), ..provenance },
        };
        Ok(Self { name: recipe.name.clone(), record, draws, parses })
    }
}
