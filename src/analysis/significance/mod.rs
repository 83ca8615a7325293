//! Paired resampling of sentences within each text, so that the statistic is the mean over texts.

use std::num::NonZeroUsize;

use multiversion::multiversion;
use rand::Rng;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::{Scope, Tally, TestSet};
use crate::dot::dot;
use crate::interrupt::checkpoint;
use crate::metric::Metric;
use crate::random::stream;

/// Two statistics that are this close count as equal, so that rounding cannot break a tie.
const TIE: f64 = 1e-9;

/// How a p-value is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The paired bootstrap: how often a resample's difference strays from the observed one by that much.
    #[default]
    Bootstrap,
    /// Approximate randomisation: how often swapping sentences between the systems gives such a difference.
    Randomisation,
}

/// The settings of a significance test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    /// How p-values are found. Intervals always come from the bootstrap.
    pub method: Method,
    /// How many resamples are drawn.
    pub resamples: NonZeroUsize,
    /// Their seed.
    pub seed: u64,
}

impl Default for Test {
    fn default() -> Self {
        Self {
            method: Method::default(),
            resamples: NonZeroUsize::new(10_000).expect("it is not zero"),
            seed: 1,
        }
    }
}

/// One text's sentences: their lengths, and for each system its correct words in each.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentences {
    /// The gold words that count in each sentence.
    pub words: Vec<u32>,
    /// `[system][sentence]`. A mean over several runs is not whole, and nor is a share of F1.
    pub correct: Vec<Vec<f64>>,
}

impl Sentences {
    /// The counts of each of a scope's texts. Each system is one or more runs that cover the scope.
    pub fn count(
        systems: &[Vec<&Tally>],
        test: &TestSet,
        scope: &Scope,
        metric: impl Into<Metric>,
    ) -> Vec<Self> {
        let metric = metric.into();
        let text = |(name, _): (&str, _)| {
            let any_run = systems.iter().flatten().next();
            let words = any_run.map_or(Vec::new(), |run| run.gold_words(name, metric));
            let correct = |runs: &Vec<&Tally>| {
                let mut sums = vec![0.0; words.len()];
                for run in runs {
                    for (sum, correct) in sums.iter_mut().zip(run.credit(name, metric)) {
                        *sum += correct;
                    }
                }
                sums.into_iter().map(|sum| sum / runs.len() as f64).collect()
            };
            Self { correct: systems.iter().map(correct).collect(), words }
        };
        test.texts(scope).map(text).collect()
    }
}

/// A figure in points, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The observed figure.
    pub value: f64,
    /// The 2.5th percentile of the resamples.
    pub low: f64,
    /// The 97.5th percentile of the resamples.
    pub high: f64,
}

/// The statistic of several systems on the same resamples, from which any pair can be tested.
#[derive(Clone, Debug)]
pub struct Resampling {
    observed: Vec<f64>,
    /// `[system][resample]`
    bootstrap: Vec<Vec<f64>>,
    /// `[system][resample]`, under randomisation. Only differences between systems have meaning.
    randomised: Option<Vec<Vec<f64>>>,
}

impl Resampling {
    /// Resamples one or more texts. The draws do not depend on the systems, so neither do a pair's figures.
    pub fn new(texts: &[Sentences], test: Test) -> Self {
        let observed: Vec<_> =
            statistics(texts, 1, Weights::Once).into_iter().map(|system| system[0]).collect();
        let bootstrap = statistics(texts, test.resamples.get(), Weights::Drawn(test.seed));
        let randomised = (test.method == Method::Randomisation)
            .then(|| statistics(texts, test.resamples.get(), Weights::Signs(test.seed)));
        Self { observed, bootstrap, randomised }
    }

    /// One system's mean accuracy over the texts.
    pub fn accuracy(&self, system: usize) -> Estimate {
        estimate(self.observed[system], self.bootstrap[system].clone())
    }

    /// By how much system `a` is above system `b`.
    pub fn difference(&self, a: usize, b: usize) -> Estimate {
        estimate(self.observed[a] - self.observed[b], differences(&self.bootstrap, a, b).collect())
    }

    /// The variance of that difference over the choice of sentences.
    pub fn variance(&self, a: usize, b: usize) -> f64 {
        let observed = self.observed[a] - self.observed[b];
        mean_square(differences(&self.bootstrap, a, b).map(|sample| sample - observed))
    }

    /// The two-sided p-value of that difference. Ties count, and so does the observation itself.
    ///
    /// Counting cannot go below 1 / (resamples + 1), which a correction over many pairs would lift
    /// above any level. So beyond all resamples, the tail is that of a t distribution fitted to them.
    pub fn p(&self, a: usize, b: usize) -> f64 {
        let observed = self.observed[a] - self.observed[b];
        // Under the null hypothesis, the bootstrap's differences are centred on 0.
        let (samples, centre) = match &self.randomised {
            Some(randomised) => (randomised, 0.0),
            None => (&self.bootstrap, observed),
        };
        let null = || differences(samples, a, b).map(|sample| sample - centre);
        let resamples = null().len() as f64;
        let as_large = null().filter(|sample| sample.abs() >= observed.abs() - TIE).count();
        let counted = (as_large as f64 + 1.0) / (resamples + 1.0);
        if as_large > 0 {
            return counted;
        }
        counted.min(two_sided_p(observed / mean_square(null()).sqrt(), resamples))
    }
}

fn differences(samples: &[Vec<f64>], a: usize, b: usize) -> impl ExactSizeIterator<Item = f64> {
    checkpoint();
    samples[a].iter().zip(&samples[b]).map(|(a, b)| a - b)
}

fn mean_square(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.map(|value| value * value).sum::<f64>() / count
}

/// The mass of Student's t distribution beyond `t` on both sides.
pub(super) fn two_sided_p(t: f64, degrees_of_freedom: f64) -> f64 {
    if t.is_infinite() { 0.0 } else { 2.0 * student(degrees_of_freedom).sf(t.abs()) }
}

pub(super) fn student(degrees_of_freedom: f64) -> StudentsT {
    StudentsT::new(0.0, 1.0, degrees_of_freedom).expect("degrees of freedom are positive")
}

/// How often each sentence counts in a resample.
#[derive(Clone, Copy)]
enum Weights {
    Once,
    /// As often as it is drawn, with replacement.
    Drawn(u64),
    /// Plus or minus once. Swapping a sentence between two systems negates its share of their difference.
    Signs(u64),
}

/// `[system][resample]`: the mean over texts of the weighted accuracy.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn statistics(texts: &[Sentences], resamples: usize, kind: Weights) -> Vec<Vec<f64>> {
    let systems = texts.first().map_or(0, |text| text.correct.len());
    let mut results = vec![vec![0.0; resamples]; systems];
    for (number, text) in (0..).zip(texts) {
        let words: Vec<_> = text.words.iter().copied().map(f64::from).collect();
        let mut weights = vec![1.0; words.len()];
        let mut total: f64 = words.iter().sum();
        let mut rng = stream(
            if let Weights::Drawn(seed) | Weights::Signs(seed) = kind { seed } else { 0 },
            number,
        );
        for resample in 0..resamples {
            checkpoint();
            match kind {
                Weights::Once => {}
                Weights::Signs(_) => weights.fill_with(|| if rng.random() { 1.0 } else { -1.0 }),
                Weights::Drawn(_) => {
                    weights.fill(0.0);
                    (0..words.len()).for_each(|_| weights[rng.random_range(0..words.len())] += 1.0);
                    total = dot::<f64, 8>(&weights, &words);
                }
            }
            for (result, correct) in results.iter_mut().zip(&text.correct) {
                // A metric such as CLAS may count no word at all in the sentences that were drawn.
                result[resample] += 100.0 * (dot::<f64, 8>(&weights, correct) / total.max(1.0));
            }
        }
    }
    results.iter_mut().flatten().for_each(|sum| *sum /= texts.len() as f64);
    results
}

fn estimate(value: f64, mut samples: Vec<f64>) -> Estimate {
    // A fortieth is the 2.5% on each side of a 95% interval.
    let tail = samples.len() / 40;
    let last = samples.len() - 1;
    let mut ranked = |rank| *samples.select_nth_unstable_by(rank, f64::total_cmp).1;
    Estimate { value, low: ranked(tail), high: ranked(last - tail) }
}

/// A p-value to four decimals. It is rounded up, so that it never shows as 0 or on the wrong side of
/// a threshold.
pub fn shown_p(p: f64) -> f64 {
    // The small term keeps a p of exactly four decimals from being lifted by its own rounding error.
    (p * 1e4 - 1e-6).ceil().max(1.0) / 1e4
}

/// Holm's correction of a family of p-values, in their order.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut ascending: Vec<_> = (0..p_values.len()).collect();
    ascending.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, index) in ascending.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests;
