//! Judges one number against the published one. Chance must not pass for a failure to reproduce it.

use super::Verdict;
use super::check::Expectation;
use super::comparison;
use super::finding::Lacking;
use super::measure::{Figure, Measure};
use super::selection::Selection;
use super::words::OfWords;
use crate::analysis::Estimate;
use crate::score::Spread;

pub(super) fn judge(
    selection: &Selection,
    measure: &Measure,
    expected: Expectation,
) -> Result<(String, Verdict), Lacking> {
    match measure.figure(selection)? {
        Figure::Effect(effect) if selection.paper.is_some() => Ok(of_effect(effect, expected)),
        // Runs that are not rebuilt from a paper are the very outputs in question.
        Figure::Fixed(value) | Figure::Effect(Estimate { value, .. }) => {
            Ok((shown(value), Verdict::holds_if(expected.is_met_by(value))))
        }
        Figure::OfRuns { system, measure } => of_runs(selection, system, &measure, expected),
    }
}

/// The size of an effect holds only if the effect can be told from none, and fails only if its
/// whole interval misses what was published.
fn of_effect(effect: Estimate, expected: Expectation) -> (String, Verdict) {
    let Estimate { value, low, high } = effect;
    let is_established = low > 0.0 || high < 0.0 || expected.is_met_by(0.0);
    let verdict = if expected.is_met_by(value) && is_established {
        Verdict::Holds
    } else {
        short_of_holding(expected, low, high)
    };
    (format!("{value:.2} (95% interval {low:.1} to {high:.1})"), verdict)
}

/// A run's figure holds if every seed gives it, and fails only if the whole interval of their mean
/// misses it. Where no spread is to be had, that is the figure alone.
fn of_runs(
    selection: &Selection,
    system: &str,
    measure: &OfWords,
    expected: Expectation,
) -> Result<(String, Verdict), Lacking> {
    let own = selection.over_seeds(system, measure)?;
    let Spread { count, lowest, mean, highest, .. } = own;
    let mut found = shown(mean);
    if count > 1 {
        found += &format!(" (seeds from {lowest:.1} to {highest:.1})");
    }
    if expected.is_met_by(lowest) && expected.is_met_by(highest) {
        return Ok((found, Verdict::Holds));
    }

    let mut spread = own;
    if let Some(lender) = selection.lender().filter(|_| count == 1) {
        spread = selection.over_seeds(lender, measure)?;
        let deviation = comparison::deviation(lender, spread)?;
        found += &format!("; {} (SD {deviation:.1})", comparison::borrow(&[system], lender));
    }
    let margin = spread.deviation.map_or(0.0, |deviation| {
        comparison::margin(deviation.powi(2) / count as f64, (spread.count - 1) as f64)
    });
    Ok((found, short_of_holding(expected, mean - margin, mean + margin)))
}

fn short_of_holding(expected: Expectation, low: f64, high: f64) -> Verdict {
    if expected.is_met_between(low, high) { Verdict::WithinNoise } else { Verdict::DoesNotHold }
}

/// A count has no decimals.
fn shown(value: f64) -> String {
    let decimals = if value.fract() == 0.0 { 0 } else { 2 };
    format!("{value:.decimals$}")
}
