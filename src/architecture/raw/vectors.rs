use std::collections::BTreeMap;
use std::fs;

use serde_json::json;

use super::corpus;
use crate::plan::{Inputs, Key, Measured, Plan, Site, Step, StepError, StepId};
use crate::storage::At;
use crate::vectors::{SkipGram, Unit};

/// See [`Key::revision`].
const REVISION: u32 = 1;

const CORPUS: &str = "corpus";

/// Trains skip-gram vectors on a corpus.
#[derive(Debug)]
pub(crate) struct VectorsStep {
    pub(crate) settings: SkipGram,
    pub(crate) unit: Unit,
    pub(crate) corpus: StepId,
    /// A guess at the corpus's size, for as long as it has not been counted.
    pub(crate) words: f64,
}

impl Step for VectorsStep {
    fn key(&self) -> Key {
        let kind = match self.unit {
            Unit::Word => "word-vectors",
            Unit::Grapheme => "grapheme-vectors",
        };
        Key { kind, revision: REVISION, data: BTreeMap::new(), settings: json!(self.settings) }
    }

    fn inputs(&self) -> Inputs {
        vec![(CORPUS, self.corpus)]
    }

    fn label(&self) -> String {
        format!("{} of width {}", self.key().kind, self.settings.width)
    }

    fn seconds(&self, plan: &Plan) -> f64 {
        let counted = plan.nodes()[self.corpus].record().ok().and_then(|record| record.words);
        // Fitted to runs at widths from 10 to 300.
        let microseconds_per_word = match self.unit {
            Unit::Word => 2.0 + self.settings.width.get() as f64 / 32.0,
            Unit::Grapheme => 1.1,
        };
        let words = counted.map_or(self.words, |words| words as f64);
        words * self.settings.epochs.get() as f64 * microseconds_per_word / 1e6
    }

    fn run(&self, site: &Site) -> Result<Measured, StepError> {
        let path = site.inputs.get(CORPUS)?.join(corpus::FILE);
        let corpus = fs::read_to_string(&path).at(&path)?;
        let report = |epoch, done: usize, total: usize| {
            let stage = format!("epoch {epoch} of {}", self.settings.epochs);
            site.bar.set(&stage, done as u64, total as u64);
        };
        let seconds = self.settings.train(&corpus, self.unit, site.folder, report)?;
        Ok(Measured { seconds: Some(seconds), ..Measured::default() })
    }
}
