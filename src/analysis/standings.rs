//! What the trials of a sweep say about its settings.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::corpus::{Task, Upos};
use crate::score::{Accuracy, Spread, TextScores};
use crate::submission::{SweepDesign, SweepRecord, Trial, TrialResult};

/// One setting over some folds and all seeds. Accuracy is taken over the attempted tasks together.
#[derive(Clone, Debug, PartialEq)]
pub struct Standing<'a> {
    /// The setting.
    pub values: &'a BTreeMap<String, Value>,
    /// Its trials' accuracy.
    pub accuracy: Spread,
    /// The mean of their top-3 accuracy.
    pub top_3: f64,
}

impl SweepRecord {
    /// The settings on the screened folds: the best mean first, and of equals the steadiest. One
    /// with a failed trial has no standing, since its folds would not be the others'.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let firsts = self
            .trials
            .iter()
            .filter(|trial| trial.fold == 1 && Some(&trial.seed) == self.design.seeds.first());
        let mut standings: Vec<_> =
            firsts.filter_map(|first| self.standing(&first.values, self.design.screen)).collect();
        let deviation = |standing: &Standing| standing.accuracy.deviation.unwrap_or(0.0);
        standings.sort_by(|a, b| {
            b.accuracy.mean.total_cmp(&a.accuracy.mean).then(deviation(a).total_cmp(&deviation(b)))
        });
        standings
    }

    /// The best setting, on all folds.
    pub fn best(&self) -> Option<Standing<'_>> {
        self.standing(self.standings().first()?.values, self.design.folds)
    }

    /// Pearson's correlation of a key's value with accuracy, over the trials on the screened folds.
    /// None unless the values are numbers, and both they and the accuracy vary.
    pub fn correlation(&self, key: &str) -> Option<f64> {
        let (values, accuracies): (Vec<_>, Vec<_>) = self.accuracy_by(key)?.into_iter().unzip();
        let x = Spread::of(&values)?;
        let y = Spread::of(&accuracies)?;
        let products = values.iter().zip(accuracies).map(|(a, b)| (a - x.mean) * (b - y.mean));
        let covariance = products.sum::<f64>() / (x.count - 1) as f64;
        (x.lowest < x.highest && y.lowest < y.highest)
            .then_some(covariance / (x.deviation? * y.deviation?))
    }

    /// How large the search was, as in `12 settings on 2 of 5 folds`. A setting counts only once it
    /// has a standing, so an unfinished search has `5 of 12 settings`.
    pub fn size(&self) -> String {
        let count = |number: usize, noun: &str| {
            format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
        };
        let part_of = |part: usize, whole: usize, noun: &str| match part < whole {
            true => format!("{part} of {}", count(whole, noun)),
            false => count(whole, noun),
        };
        let design = &self.design;
        let settings = part_of(self.standings().len(), self.all_settings(), "setting");
        let folds = part_of(design.screen, design.folds, "fold");
        let size = format!("{settings} on {folds}, {}", count(design.seeds.len(), "seed"));
        match self.is_complete() {
            true => size,
            false => format!(
                "{size}; {} of {} trials finished",
                self.finished_trials(),
                self.all_trials()
            ),
        }
    }

    /// Whether every setting has run on the screened folds, and the best on all.
    pub fn is_complete(&self) -> bool {
        self.finished_trials() == self.all_trials()
    }

    /// The lowest top-3 accuracy of any trial.
    pub fn lowest_top_3(&self) -> Option<f64> {
        let results = self.trials.iter().flat_map(|trial| &trial.result);
        results.map(|result| percent(&result.top_3)).reduce(f64::min)
    }

    /// The percentage of the best setting's tag errors, over its folds, in which words with the tag
    /// `gold` were `given` another. None unless that is among the commonest errors of each trial.
    pub fn share_of_confusion(&self, gold: Upos, given: Upos) -> Option<f64> {
        let best = self.standings().first()?.values;
        let confusion = TrialResult::confusion(gold.name(), given.name());
        let mut share = Accuracy::default();
        for trial in self.trials.iter().filter(|trial| trial.values == *best) {
            let result = trial.result.as_ref()?;
            let tags = result.top_1.get(&Task::Pos)?;
            share.correct += result.confusions.get(&confusion)?;
            share.total += tags.total.saturating_sub(tags.correct);
        }
        Some(share.percent())
    }

    /// Each finished trial on the screened folds, as a key's value and the accuracy. None unless the
    /// values are numbers.
    pub fn accuracy_by(&self, key: &str) -> Option<Vec<(f64, f64)>> {
        let screened = self.trials.iter().filter(|trial| trial.fold <= self.design.screen);
        let finished = screened.filter_map(|trial| Some((trial, trial.result.as_ref()?)));
        let pair = |(trial, result): (&Trial, &TrialResult)| {
            Some((trial.values.get(key)?.as_f64()?, percent(&result.top_1)))
        };
        finished.map(pair).collect()
    }

    fn all_settings(&self) -> usize {
        self.design.grid.values().map(Vec::len).product()
    }

    fn all_trials(&self) -> usize {
        let SweepDesign { folds, screen, seeds, .. } = &self.design;
        (self.all_settings() * screen + folds.saturating_sub(*screen)) * seeds.len()
    }

    fn standing<'a>(
        &self,
        values: &'a BTreeMap<String, Value>,
        folds: usize,
    ) -> Option<Standing<'a>> {
        let trials =
            self.trials.iter().filter(|trial| trial.values == *values && trial.fold <= folds);
        let results = trials.map(|trial| trial.result.as_ref());
        let figures =
            results.map(|result| Some((percent(&result?.top_1), percent(&result?.top_3))));
        let (top_1, top_3): (Vec<_>, Vec<_>) = figures.collect::<Option<_>>()?;
        let standing =
            Standing { values, accuracy: Spread::of(&top_1)?, top_3: Spread::of(&top_3)?.mean };
        (top_1.len() == folds * self.design.seeds.len()).then_some(standing)
    }
}

fn percent(scores: &TextScores) -> f64 {
    scores.values().copied().sum::<Accuracy>().percent()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Three folds, of which two are screened. A trial is a size, a fold, and its accuracy.
    fn sweep(trials: &[(u32, usize, Option<u32>)]) -> SweepRecord {
        let scores = |correct| json!({ "pos": { "correct": correct, "total": 100 } });
        let training = json!({ "step": "", "commit": "", "device": "", "seconds": 0 });
        let trials = trials.iter().map(|&(size, fold, correct)| {
            let result = correct.map(|correct| json!({ "top_1": scores(correct), "top_3": scores(100 - size), "confusions": { "ADJ as NOUN": 10 }, "training": training }));
            json!({ "values": { "size": size }, "fold": fold, "seed": 1, "result": result })
        });
        let design = json!({ "manifest": "", "settings": {}, "grid": { "size": [1, 2, 3] }, "folds": 3, "screen": 2, "seeds": [1] });
        let record = json!({ "format": 1, "name": "", "design": design, "data": {}, "trials": Vec::from_iter(trials) });
        serde_json::from_value(record).unwrap()
    }

    #[test]
    fn settings_are_ranked_and_correlated_on_the_screened_folds_alone() {
        let trials =
            [(1, 1, 25), (1, 2, 75), (2, 1, 50), (2, 2, 50), (3, 1, 25), (3, 2, 25), (2, 3, 0)];
        let sweep = sweep(&trials.map(|(size, fold, correct)| (size, fold, Some(correct))));
        let sizes: Vec<_> =
            sweep.standings().iter().map(|one| one.values["size"].clone()).collect();
        assert_eq!(sizes, [2, 1, 3]);
        assert!((sweep.best().unwrap().accuracy.mean - 100.0 / 3.0).abs() < 1e-9);
        assert!((sweep.correlation("size").unwrap() + 0.3_f64.sqrt()).abs() < 1e-9);
        assert_eq!(sweep.size(), "3 settings on 2 of 3 folds, 1 seed");
        assert_eq!(sweep.lowest_top_3(), Some(97.0));
        // The best setting has 50, 50 and 100 errors on its three folds.
        assert_eq!(sweep.share_of_confusion(Upos::Adj, Upos::Noun), Some(15.0));
        assert_eq!(sweep.share_of_confusion(Upos::Noun, Upos::Adj), None);
    }

    #[test]
    fn a_setting_with_a_failed_trial_is_not_ranked_on_the_rest() {
        let sweep = sweep(&[(1, 1, Some(99)), (1, 2, None), (2, 1, Some(50)), (2, 2, Some(50))]);
        assert_eq!(sweep.standings().len(), 1);
        assert_eq!(sweep.best(), None, "the third fold has not run");
        assert_eq!(sweep.size(), "1 of 3 settings on 2 of 3 folds, 1 seed; 3 of 7 trials finished");
    }
}
