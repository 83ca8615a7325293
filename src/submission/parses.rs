//! A parser's output, as a stored run keeps it.
//!
//! Labels are stored for the gold words alone. That would not do for trees: a head may be a word
//! that only the system's tokenisation has, and MLAS depends on all of a word's function words. So a
//! parse is kept whole, and is aligned anew whenever it is scored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::corpus::Document;
use crate::dataset::Scoring;
use crate::score::{MetricScores, ScoreError, TreeComparison, evaluate_with};

/// The CoNLL-U that a parser wrote, by the name of the text. A tagger has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parses(BTreeMap<String, String>);

/// A parse of one text, measured against the gold.
#[derive(Clone, Debug)]
pub struct ScoredParse {
    /// The system's words and trees.
    pub document: Document,
    /// The verdict on each word.
    pub trees: TreeComparison,
    /// Its counts under every metric of trees.
    pub scores: MetricScores,
}

impl Parses {
    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The CoNLL-U for a text, if it was parsed.
    pub fn conllu(&self, text: &str) -> Option<&str> {
        self.0.get(text).map(String::as_str)
    }

    /// Scores the parse of a text, if there is one and the task scores it.
    pub fn score(
        &self,
        text: &str,
        gold: &Document,
        scoring: &Scoring,
    ) -> Result<Option<ScoredParse>, ScoreError> {
        let Some(conllu) = self.conllu(text) else { return Ok(None) };
        let (document, _) =
            Document::read(&format!("the stored parse of {text}"), conllu.as_bytes())?;
        ScoredParse::new(gold, document, scoring)
    }
}

impl<'a> FromIterator<(&'a String, &'a Document)> for Parses {
    fn from_iter<I: IntoIterator<Item = (&'a String, &'a Document)>>(parses: I) -> Self {
        Self(parses.into_iter().map(|(text, parse)| (text.clone(), parse.to_string())).collect())
    }
}

impl ScoredParse {
    /// Scores a parse that has been accepted, so a broken tree counts as wrong and is not refused.
    pub fn new(
        gold: &Document,
        document: Document,
        scoring: &Scoring,
    ) -> Result<Option<Self>, ScoreError> {
        let evaluation = evaluate_with(gold, &document, &scoring.allowing_broken_trees())?;
        let mut scores = evaluation.scores;
        scores.retain(|metric, _| metric.is_of_trees());
        let trees = evaluation.trees.filter(|_| !scores.is_empty());
        Ok(trees.map(|trees| Self { document, trees, scores }))
    }
}

/// The caution that every table gives for a run with broken trees, if it has any.
pub fn broken_trees_caution<'a>(parses: impl IntoIterator<Item = &'a Document>) -> Option<String> {
    let mut broken = 0;
    let mut sentences = 0;
    for parse in parses {
        broken += parse.broken_trees().len();
        sentences += parse.sentences().count();
    }
    (broken > 0).then(|| {
        format!("it has no valid tree for {broken} of its {sentences} sentences, whose words all count as wrong.")
    })
}
