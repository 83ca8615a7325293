//! Estimates and tests in which the training seed is the only source of chance.
//!
//! The test set is taken as fixed. `claims`, `compare` and `table --against` all use this code
//! when systems have several seeds.

use statrs::distribution::ContinuousCDF;

use super::Estimate;
use super::significance::student;
use crate::score::Spread;

/// The variance of a figure between seeds, estimated with some degrees of freedom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeedVariance {
    value: f64,
    degrees_of_freedom: f64,
}

impl SeedVariance {
    /// The variance that some systems are taken to share. None if none of them has two seeds.
    pub fn pooled(systems: &[Spread]) -> Option<Self> {
        let mut squares = 0.0;
        let mut degrees_of_freedom = 0.0;
        for Spread { count, deviation, .. } in systems {
            squares += deviation.unwrap_or(0.0).powi(2) * (count - 1) as f64;
            degrees_of_freedom += (count - 1) as f64;
        }
        (degrees_of_freedom > 0.0)
            .then(|| Self { value: squares / degrees_of_freedom, degrees_of_freedom })
    }

    /// One system's own variance. None if it has one seed.
    pub fn of(system: Spread) -> Option<Self> {
        Self::pooled(&[system])
    }
}

/// A mean over seeds, or a difference of two such means. Its error follows Student's t distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeedEstimate {
    /// The observed figure.
    pub value: f64,
    standard_error: f64,
    degrees_of_freedom: f64,
    /// The standard error that it would have with one seed of each system.
    error_of_one_seed: f64,
}

impl SeedEstimate {
    /// An estimate whose variance comes from elsewhere, such as a bootstrap over sentences.
    pub fn without_seeds(value: f64, variance: f64, degrees_of_freedom: f64) -> Self {
        Self { value, standard_error: variance.sqrt(), degrees_of_freedom, error_of_one_seed: 0.0 }
    }

    /// A system's mean over its seeds.
    pub fn mean(system: Spread, variance: SeedVariance) -> Self {
        Self {
            value: system.mean,
            standard_error: (variance.value / system.count as f64).sqrt(),
            degrees_of_freedom: variance.degrees_of_freedom,
            error_of_one_seed: variance.value.sqrt(),
        }
    }

    /// By how much `a` is above `b`, where the two share one estimate of their variance.
    pub fn pooled_difference(a: Spread, b: Spread, variance: SeedVariance) -> Self {
        let seeds = 1.0 / a.count as f64 + 1.0 / b.count as f64;
        Self {
            value: a.mean - b.mean,
            standard_error: (variance.value * seeds).sqrt(),
            degrees_of_freedom: variance.degrees_of_freedom,
            error_of_one_seed: (2.0 * variance.value).sqrt(),
        }
    }

    /// By how much `a` is above `b`, each with its own variance: Welch's test. None unless both
    /// have two or more seeds.
    pub fn welch_difference(a: Spread, b: Spread) -> Option<Self> {
        Some(Self::mean(a, SeedVariance::of(a)?).minus(Self::mean(b, SeedVariance::of(b)?)))
    }

    /// By how much `a` is above `b`. Each comes with its own variance, or else takes the `pooled` one.
    pub fn difference<E>(
        (a, of_a): (Spread, Option<SeedVariance>),
        (b, of_b): (Spread, Option<SeedVariance>),
        pooled: impl Fn() -> Result<SeedVariance, E>,
    ) -> Result<Self, E> {
        if of_a.is_none() && of_b.is_none() {
            return Ok(Self::pooled_difference(a, b, pooled()?));
        }
        let a = Self::mean(a, of_a.map_or_else(&pooled, Ok)?);
        Ok(a.minus(Self::mean(b, of_b.map_or_else(&pooled, Ok)?)))
    }

    /// The difference from an independent estimate, with Satterthwaite's degrees of freedom.
    pub fn minus(self, other: Self) -> Self {
        let variance = self.standard_error.powi(2) + other.standard_error.powi(2);
        let weight =
            |part: Self| (part.standard_error.powi(2) / variance).powi(2) / part.degrees_of_freedom;
        Self {
            value: self.value - other.value,
            standard_error: variance.sqrt(),
            // Without any variance the degrees of freedom play no part, and the formula gives 0 / 0.
            degrees_of_freedom: match variance > 0.0 {
                true => (weight(self) + weight(other)).recip(),
                false => self.degrees_of_freedom,
            },
            error_of_one_seed: self.error_of_one_seed.hypot(other.error_of_one_seed),
        }
    }

    /// The same estimate in another unit. The factor is positive.
    pub fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            standard_error: self.standard_error * factor,
            error_of_one_seed: self.error_of_one_seed * factor,
            ..self
        }
    }

    /// How many seeds of each system would bring its standard error down to this one.
    pub fn seeds_for_error(self, standard_error: f64) -> f64 {
        (self.error_of_one_seed / standard_error).powi(2)
    }

    /// The two-sided confidence interval at a level such as 0.95.
    pub fn interval(self, level: f64) -> Estimate {
        let quantile = student(self.degrees_of_freedom).inverse_cdf(0.5 + level / 2.0);
        let margin = quantile * self.standard_error;
        Estimate { value: self.value, low: self.value - margin, high: self.value + margin }
    }

    /// The one-sided p-value of the evidence that the true figure is above a bound.
    pub fn p_above(self, bound: f64) -> f64 {
        self.upper_tail(self.value - bound)
    }

    /// The one-sided p-value of the evidence that the true figure is below a bound.
    pub fn p_below(self, bound: f64) -> f64 {
        self.upper_tail(bound - self.value)
    }

    /// The two-sided p-value of the evidence that the true figure is not 0.
    pub fn p(self) -> f64 {
        (2.0 * self.upper_tail(self.value.abs())).min(1.0)
    }

    fn upper_tail(self, distance: f64) -> f64 {
        if self.standard_error == 0.0 || distance.is_infinite() {
            return if distance > 0.0 { 0.0 } else { 1.0 };
        }
        student(self.degrees_of_freedom).sf(distance / self.standard_error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three seeds with a standard deviation of 1.
    fn around(mean: f64) -> Spread {
        Spread::of(&[mean - 1.0, mean, mean + 1.0]).unwrap()
    }

    #[test]
    fn differences_give_the_tabulated_quantiles_of_t() {
        let standard_error = (2.0_f64 / 3.0).sqrt();
        let pooled = SeedVariance::pooled(&[around(0.0); 6]).unwrap();
        // With 4 and with 12 degrees of freedom.
        let differences = [
            SeedEstimate::welch_difference(around(2.776 * standard_error), around(0.0)).unwrap(),
            SeedEstimate::pooled_difference(around(2.179 * standard_error), around(0.0), pooled),
        ];
        for difference in differences {
            assert!((difference.p() - 0.05).abs() < 1e-4, "{difference:?}");
            assert!((difference.p_above(0.0) - 0.025).abs() < 1e-4, "{difference:?}");
            assert!((difference.p_below(0.0) - 0.975).abs() < 1e-4, "{difference:?}");
            assert!(difference.interval(0.95).low.abs() < 1e-3, "{difference:?}");
        }
    }

    #[test]
    fn a_system_against_itself_gives_a_p_of_one_and_a_single_seed_no_test() {
        for figures in [[1.0, 2.0], [1.0, 1.0]] {
            let system = Spread::of(&figures).unwrap();
            assert_eq!(SeedEstimate::welch_difference(system, system).unwrap().p(), 1.0);
        }
        assert_eq!(SeedEstimate::welch_difference(around(0.0), Spread::of(&[1.0]).unwrap()), None);
    }
}
