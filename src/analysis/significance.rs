//! Paired resampling of sentences within each text, so that the statistic is the mean over texts.

use std::num::NonZeroUsize;

use clap::ValueEnum;
use rand::Rng;

use super::{Output, Scope, TestSet};
use crate::corpus::{Document, Task};
use crate::random::stream;

/// Two statistics that are this close count as equal, so that rounding cannot break a tie.
const TIE: f64 = 1e-9;

/// How a p-value is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Method {
    /// The paired bootstrap: how often a resample's difference strays from the observed one by that much.
    #[default]
    Bootstrap,
    /// Approximate randomisation: how often swapping sentences between the systems gives such a difference.
    #[value(alias = "randomization")]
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
    /// The words of each sentence.
    pub words: Vec<u32>,
    /// `[system][sentence]`. A mean over several runs is not whole.
    pub correct: Vec<Vec<f64>>,
}

impl Sentences {
    /// The counts of each of a scope's texts. Each system is one or more runs that cover the scope.
    pub fn count(systems: &[Vec<&Output>], test: &TestSet, scope: &Scope, task: Task) -> Vec<Self> {
        let text = |(name, gold): (&str, &Document)| {
            let scope = Scope::text(name);
            let words: Vec<_> = gold.sentences().map(|sentence| sentence.len() as u32).collect();
            let correct = |runs: &Vec<&Output>| {
                let mut sums = vec![0_u32; words.len()];
                for run in runs {
                    let mut verdicts =
                        run.words(test, &scope, task).map(|word| u32::from(word.is_right()));
                    for (sum, &length) in sums.iter_mut().zip(&words) {
                        *sum += verdicts.by_ref().take(length as usize).sum::<u32>();
                    }
                }
                sums.into_iter().map(|sum| f64::from(sum) / runs.len() as f64).collect()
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
    /// `[system][resample]`, under the null hypothesis. Only differences between systems have meaning.
    null: Vec<Vec<f64>>,
}

impl Resampling {
    /// Resamples one or more texts. The draws do not depend on the systems, so neither do a pair's figures.
    pub fn new(texts: &[Sentences], test: Test) -> Self {
        let observed: Vec<_> =
            statistics(texts, 1, Weights::Once).into_iter().map(|system| system[0]).collect();
        let bootstrap = statistics(texts, test.resamples.get(), Weights::Drawn(test.seed));
        let null = match test.method {
            Method::Randomisation => {
                statistics(texts, test.resamples.get(), Weights::Signs(test.seed))
            }
            Method::Bootstrap => {
                let centred = |(samples, observed): (&Vec<f64>, _)| {
                    samples.iter().map(|sample| sample - observed).collect()
                };
                bootstrap.iter().zip(&observed).map(centred).collect()
            }
        };
        Self { observed, bootstrap, null }
    }

    /// One system's mean accuracy over the texts.
    pub fn accuracy(&self, system: usize) -> Estimate {
        estimate(self.observed[system], self.bootstrap[system].clone())
    }

    /// By how much system `a` is above system `b`.
    pub fn difference(&self, a: usize, b: usize) -> Estimate {
        let samples = self.bootstrap[a].iter().zip(&self.bootstrap[b]).map(|(a, b)| a - b);
        estimate(self.observed[a] - self.observed[b], samples.collect())
    }

    /// The two-sided p-value of that difference. Ties count, and so does the observation itself.
    pub fn p(&self, a: usize, b: usize) -> f64 {
        let observed = (self.observed[a] - self.observed[b]).abs();
        let as_large = self.null[a]
            .iter()
            .zip(&self.null[b])
            .filter(|&(a, b)| (a - b).abs() >= observed - TIE);
        (as_large.count() + 1) as f64 / (self.null[a].len() + 1) as f64
    }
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
fn statistics(texts: &[Sentences], resamples: usize, kind: Weights) -> Vec<Vec<f64>> {
    let systems = texts.first().map_or(0, |text| text.correct.len());
    let mut results = vec![vec![0.0; resamples]; systems];
    for (number, text) in (0..).zip(texts) {
        let words: Vec<_> = text.words.iter().copied().map(f64::from).collect();
        let (mut weights, mut total) = (vec![1.0; words.len()], words.iter().sum());
        let mut rng = stream(
            if let Weights::Drawn(seed) | Weights::Signs(seed) = kind { seed } else { 0 },
            number,
        );
        for resample in 0..resamples {
            match kind {
                Weights::Once => {}
                Weights::Signs(_) => weights.fill_with(|| if rng.random() { 1.0 } else { -1.0 }),
                Weights::Drawn(_) => {
                    weights.fill(0.0);
                    (0..words.len()).for_each(|_| weights[rng.random_range(0..words.len())] += 1.0);
                    total = dot(&weights, &words);
                }
            }
            for (result, correct) in results.iter_mut().zip(&text.correct) {
                result[resample] += 100.0 * (dot(&weights, correct) / total);
            }
        }
    }
    results.iter_mut().flatten().for_each(|sum| *sum /= texts.len() as f64);
    results
}

/// Sums in lanes, which the compiler can vectorise.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut lanes = [0.0; 8];
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

fn estimate(value: f64, mut samples: Vec<f64>) -> Estimate {
    let (tail, last) = (samples.len() / 40, samples.len() - 1);
    let mut ranked = |rank| *samples.select_nth_unstable_by(rank, f64::total_cmp).1;
    Estimate { value, low: ranked(tail), high: ranked(last - tail) }
}

/// Holm's correction of a family of p-values, in their order.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut ascending: Vec<_> = (0..p_values.len()).collect();
    ascending.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let (mut adjusted, mut highest) = (vec![0.0; p_values.len()], 0.0_f64);
    for (rank, index) in ascending.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    const METHODS: [Method; 2] = [Method::Bootstrap, Method::Randomisation];

    fn test(method: Method, resamples: usize, seed: u64) -> Test {
        Test { method, resamples: resamples.try_into().unwrap(), seed }
    }

    /// Two texts of unlike size, whose sentences vary in difficulty. The second system gains `gain`.
    fn simulated(seed: u64, gain: f64) -> Vec<Sentences> {
        let mut rng = stream(seed, 99);
        let text = |sentences| {
            let mut text = Sentences { words: Vec::new(), correct: vec![Vec::new(); 2] };
            for _ in 0..sentences {
                let (words, chance) = (rng.random_range(3..30), rng.random_range(0.7..0.95));
                text.words.push(words);
                for (correct, chance) in text.correct.iter_mut().zip([chance, chance + gain]) {
                    correct.push((0..words).filter(|_| rng.random_bool(chance)).count() as f64);
                }
            }
            text
        };
        [80, 200].map(text).into()
    }

    fn share_significant(method: Method, gain: f64, trials: u64) -> f64 {
        let p = |seed| Resampling::new(&simulated(seed, gain), test(method, 299, seed)).p(0, 1);
        (0..trials).filter(|&seed| p(seed) <= 0.05).count() as f64 / trials as f64
    }

    #[test]
    fn equally_good_systems_differ_significantly_about_one_time_in_twenty() {
        for method in METHODS {
            let rate = share_significant(method, 0.0, 2000);
            assert!((0.04..=0.065).contains(&rate), "{method:?}: {rate}");
        }
    }

    #[test]
    fn a_real_gain_is_found() {
        for method in METHODS {
            assert!(share_significant(method, 0.04, 100) > 0.95, "{method:?}");
        }
    }

    #[test]
    fn a_system_against_itself_gives_one() {
        let mut texts = simulated(1, 0.0);
        texts.iter_mut().for_each(|text| text.correct[1] = text.correct[0].clone());
        for method in METHODS {
            assert_eq!(Resampling::new(&texts, test(method, 100, 1)).p(0, 1), 1.0);
        }
    }

    #[test]
    fn the_statistic_is_the_mean_over_texts_and_sentences_stay_in_their_text() {
        let text = |sentences, correct| Sentences {
            words: vec![10; sentences],
            correct: vec![vec![correct; sentences]],
        };
        let accuracy =
            Resampling::new(&[text(100, 10.0), text(3, 5.0)], Test::default()).accuracy(0);
        assert_eq!(accuracy, Estimate { value: 75.0, low: 75.0, high: 75.0 });
    }

    #[test]
    fn randomisation_approaches_the_exact_sign_test() {
        // Five sentences differ, all one way: 2 of the 32 assignments are as extreme.
        let text = Sentences { words: vec![1; 5], correct: vec![vec![1.0; 5], vec![0.0; 5]] };
        let p = Resampling::new(&[text], test(Method::Randomisation, 20_000, 1)).p(0, 1);
        assert!((p - 2.0 / 32.0).abs() < 0.005, "{p}");
    }

    #[test]
    fn holm_steps_down_and_keeps_the_order() {
        assert_eq!(holm(&[0.25, 0.0625, 0.75, 0.0625]), [0.5, 0.25, 0.75, 0.25]);
    }
}
