//! A system's counts by sentence: all that a significance test needs, in a hundredth of the
//! memory of its labels.

use std::collections::BTreeMap;

use super::{Output, TestSet};
use crate::metric::{Metric, MetricScore};
use crate::score::Scorecard;
use crate::submission::Record;

/// A system's counts on each test sentence, under each metric that the tables show.
#[derive(Clone, Debug)]
pub struct Tally {
    /// The system's name.
    pub name: String,
    /// Its counts by text.
    pub scorecard: Scorecard,
    /// Its record, if it is stored.
    pub record: Option<Record>,
    /// By metric and text.
    sentences: BTreeMap<Metric, BTreeMap<String, Vec<SentenceCounts>>>,
}

/// A [`MetricScore`] in narrower numbers, because hundreds of runs may be held at once.
#[derive(Clone, Copy, Debug)]
struct SentenceCounts {
    correct: u32,
    gold: u32,
    predicted: u32,
}

impl From<MetricScore> for SentenceCounts {
    fn from(score: MetricScore) -> Self {
        Self {
            correct: score.correct as u32,
            gold: score.total as u32,
            predicted: score.system_words() as u32,
        }
    }
}

impl Tally {
    /// Counts an output, which can then be dropped.
    pub fn of(output: &Output, test: &TestSet) -> Self {
        let mut sentences = BTreeMap::<_, BTreeMap<_, _>>::new();
        for metric in test.dataset.manifest.metrics() {
            for (text, gold) in &test.gold {
                if let Some(scores) = output.by_sentence(text, gold, metric) {
                    let counts = scores.into_iter().map(SentenceCounts::from).collect();
                    sentences.entry(metric).or_default().insert(text.to_string(), counts);
                }
            }
        }
        Self {
            name: output.name.clone(),
            scorecard: output.scorecard.clone(),
            record: output.record.clone(),
            sentences,
        }
    }

    /// That of a run with no counts yet.
    pub(crate) fn empty(name: String) -> Self {
        Self { name, scorecard: Scorecard::default(), record: None, sentences: BTreeMap::new() }
    }

    /// Adds the counts of another file of the same run, on other texts or under other metrics.
    pub(crate) fn add(&mut self, other: &Self) {
        for (text, scores) in &other.scorecard.0 {
            self.scorecard.0.entry(text.clone()).or_default().extend(scores.clone());
        }
        for (&metric, texts) in &other.sentences {
            self.sentences.entry(metric).or_default().extend(texts.clone());
        }
    }

    /// How many gold words count in each sentence of a text. It is the same for every system.
    pub(super) fn gold_words(&self, text: &str, metric: Metric) -> Vec<u32> {
        self.sentences(text, metric).iter().map(|sentence| sentence.gold).collect()
    }

    /// What each sentence of a text adds to the run's figure, in gold words. If the system has as
    /// many words as the gold in every sentence, this is the number of correct words.
    ///
    /// F1 = 2C / (G + P) is no sum over sentences, so it is linearised (the delta method). A sentence
    /// with c correct, g gold and p predicted words gets F1·g + (2c − F1·(g + p))·G / (G + P). These
    /// add up to exactly F1·G, and can be resampled and swapped between systems as counts can.
    pub(super) fn credit(&self, text: &str, metric: Metric) -> Vec<f64> {
        let sentences = self.sentences(text, metric);
        if sentences.iter().all(|sentence| sentence.gold == sentence.predicted) {
            return sentences.iter().map(|sentence| f64::from(sentence.correct)).collect();
        }
        let score = self.scorecard.text(text, metric).unwrap_or_default();
        let f1 = score.percent() / 100.0;
        let gold_share = score.total as f64 / (score.total + score.system_words()) as f64;
        let credit = |sentence: &SentenceCounts| {
            let correct = f64::from(sentence.correct);
            let gold = f64::from(sentence.gold);
            let predicted = f64::from(sentence.predicted);
            f1 * gold + (2.0 * correct - f1 * (gold + predicted)) * gold_share
        };
        sentences.iter().map(credit).collect()
    }

    /// It is empty if the system did not attempt the metric on the text.
    fn sentences(&self, text: &str, metric: Metric) -> &[SentenceCounts] {
        self.sentences.get(&metric).and_then(|texts| texts.get(text)).map_or(&[], Vec::as_slice)
    }
}
