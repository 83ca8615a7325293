//! The values that would bear a claim out, and the rule that decides whether estimates lie there.

use std::fmt;

use serde::Deserialize;

use super::Verdict;
use crate::analysis::{SeedEstimate, holm};

/// The chance of a wrong "holds", and likewise of a wrong refutation.
const ERROR_RATE: f64 = 0.05;

/// The level of the intervals. Each of an interval's two ends is a one-sided test at the error rate.
pub(super) const CONFIDENCE: f64 = 1.0 - 2.0 * ERROR_RATE;

/// A figure that is so many standard errors from a bound is told from it four times in five, by a
/// one-sided test at the error rate. It is the sum of the normal quantiles of 0.95 and 0.8.
const DECISIVE_ERRORS: f64 = 2.49;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Region {
    Exactly(f64),
    /// The figure, and the tolerance.
    About(f64, f64),
    Above(f64),
    AtMost(f64),
}

/// What some estimates say of a claim that needs all of them in its region.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decision {
    pub(super) verdict: Verdict,
    /// How many have their whole interval in the region.
    pub(super) inside: usize,
    /// How many are significantly outside it.
    pub(super) outside: usize,
}

impl Region {
    pub(super) fn contains(self, figure: f64) -> bool {
        match self {
            Self::Exactly(published) => figure == published,
            Self::About(published, tolerance) => (figure - published).abs() <= tolerance,
            Self::Above(bound) => figure > bound,
            Self::AtMost(bound) => figure <= bound,
        }
    }

    /// A claim holds only if every estimate passes, so those tests need no correction for their number
    /// (an intersection-union test). Any one estimate can refute it, so those get Holm's.
    pub(super) fn decide(self, estimates: &[SeedEstimate]) -> Decision {
        let is_inside = |estimate: &&SeedEstimate| {
            let interval = estimate.interval(CONFIDENCE);
            self.contains(interval.low) && self.contains(interval.high)
        };
        let (low, high) = self.bounds();
        let p_outside = |estimate: &SeedEstimate| estimate.p_below(low).min(estimate.p_above(high));
        let corrected = holm(&Vec::from_iter(estimates.iter().map(p_outside)));

        let inside = estimates.iter().filter(is_inside).count();
        let outside = corrected.into_iter().filter(|&p| p <= ERROR_RATE).count();
        let verdict = if inside == estimates.len() {
            Verdict::Holds
        } else if outside > 0 {
            Verdict::DoesNotHold
        } else {
            Verdict::Undecided
        };
        Decision { verdict, inside, outside }
    }

    /// Roughly how many seeds of each system would decide the claim, if the estimates are the true
    /// figures. None if one lies on a bound, where no number would.
    pub(super) fn seeds_to_decide(self, estimates: &[SeedEstimate]) -> Option<u64> {
        let (low, high) = self.bounds();
        let seeds = |estimate: &SeedEstimate| {
            let distance = (estimate.value - low).abs().min((estimate.value - high).abs());
            estimate.seeds_for_error(distance / DECISIVE_ERRORS)
        };
        // One estimate outside the region is enough to refute the claim, but all must be inside to show it.
        let outside = estimates.iter().filter(|estimate| !self.contains(estimate.value));
        let seeds = match outside.map(seeds).reduce(f64::min) {
            Some(seeds) => seeds,
            None => estimates.iter().map(seeds).reduce(f64::max)?,
        };
        seeds.is_finite().then_some(seeds.ceil() as u64)
    }

    fn bounds(self) -> (f64, f64) {
        match self {
            Self::Exactly(published) => (published, published),
            Self::About(published, tolerance) => (published - tolerance, published + tolerance),
            Self::Above(bound) => (bound, f64::INFINITY),
            Self::AtMost(bound) => (f64::NEG_INFINITY, bound),
        }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(published) => write!(f, "{published}"),
            Self::About(published, tolerance) => write!(f, "{published} ± {tolerance}"),
            Self::Above(bound) => write!(f, "above {bound}"),
            Self::AtMost(bound) => write!(f, "at most {bound}"),
        }
    }
}

/// A seeded simulation of three seeds of six systems, whose cells have a correlation of 0.4.
#[cfg(test)]
mod tests {
    use rand::Rng;
    use rand_distr::StandardNormal;

    use super::*;
    use crate::analysis::SeedVariance;
    use crate::random::stream;
    use crate::score::Spread;

    const TRIALS: usize = 2000;
    const CORRELATION: f64 = 0.4;
    /// Between seeds, in points.
    const DEVIATION: f64 = 0.15;

    /// For each cell, the figures of one system over its seeds.
    fn system(rng: &mut impl Rng, cells: usize, mean: f64, deviation: f64) -> Vec<Spread> {
        let mut normal = || rng.sample::<f64, _>(StandardNormal);
        let shared = [(); 3].map(|()| normal() * CORRELATION.sqrt());
        let cell = |_| {
            let noise = shared.map(|shared| shared + normal() * (1.0 - CORRELATION).sqrt());
            Spread::of(&noise.map(|noise| mean + deviation * noise)).unwrap()
        };
        (0..cells).map(cell).collect()
    }

    /// The share of trials with a verdict, where each of some pairs of systems truly differs by `gap`.
    fn share(verdict: Verdict, region: Region, gap: f64, pairs: usize, cells: usize) -> f64 {
        let mut rng = stream(1, 0);
        let mut trial = || {
            let systems =
                [gap, 0.0, gap, 0.0, gap, 0.0].map(|mean| system(&mut rng, cells, mean, DEVIATION));
            let mut estimates = Vec::new();
            for cell in 0..cells {
                let figures = systems.each_ref().map(|system| system[cell]);
                let variance = SeedVariance::pooled(&figures).unwrap();
                for pair in figures.chunks(2).take(pairs) {
                    estimates.push(SeedEstimate::pooled_difference(pair[0], pair[1], variance));
                }
            }
            region.decide(&estimates).verdict
        };
        (0..TRIALS).filter(|_| trial() == verdict).count() as f64 / TRIALS as f64
    }

    /// Three standard errors of the simulation lie on either side of the error rate.
    #[track_caller]
    fn assert_is_the_error_rate(share: f64) {
        assert!((share - ERROR_RATE).abs() < 0.015, "{share}");
    }

    #[test]
    fn without_an_effect_a_claim_holds_and_is_refuted_at_the_error_rate() {
        assert_is_the_error_rate(share(Verdict::Holds, Region::Above(0.0), 0.0, 1, 1));
        assert_is_the_error_rate(share(Verdict::DoesNotHold, Region::Above(0.0), 0.0, 3, 6));
    }

    #[test]
    fn a_gap_as_large_as_the_margin_seldom_passes_for_level() {
        let share = share(Verdict::Holds, Region::About(0.0, 0.23), 0.23, 1, 1);
        assert!(share <= ERROR_RATE, "{share}");
    }

    #[test]
    fn an_effect_of_the_papers_size_is_found() {
        let share = share(Verdict::Holds, Region::Above(0.0), 0.49, 1, 1);
        assert!(share > 0.95, "{share}");
    }

    #[test]
    fn a_steadier_ensemble_holds_at_the_error_rate_with_its_own_variance() {
        let mut rng = stream(2, 0);
        let mut trial = || {
            let members = [(); 6].map(|()| system(&mut rng, 1, 0.0, DEVIATION)[0]);
            let ensemble = system(&mut rng, 1, 0.0, DEVIATION / 2.0)[0];
            let of_member = SeedEstimate::mean(members[0], SeedVariance::pooled(&members).unwrap());
            let of_ensemble = SeedEstimate::mean(ensemble, SeedVariance::of(ensemble).unwrap());
            Region::Above(0.0).decide(&[of_ensemble.minus(of_member)]).verdict
        };
        let held = (0..TRIALS).filter(|_| trial() == Verdict::Holds).count();
        assert_is_the_error_rate(held as f64 / TRIALS as f64);
    }

    #[test]
    fn a_gap_of_half_the_size_needs_four_times_the_seeds() {
        let seeds = |gap: f64| {
            let [a, b] =
                [gap, 0.0].map(|mean| Spread::of(&[mean - 1.0, mean, mean + 1.0]).unwrap());
            Region::Above(0.0).seeds_to_decide(&[SeedEstimate::welch_difference(a, b).unwrap()])
        };
        assert_eq!([1.0, 0.5, -0.5, 0.0].map(seeds), [Some(13), Some(50), Some(50), None]);
    }
}
