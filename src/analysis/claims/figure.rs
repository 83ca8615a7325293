//! Judges one number against the published one. Chance must not pass for a failure to reproduce it.

use super::Verdict;
use super::check::Expectation;
use super::comparison;
use super::finding::Lacking;
use super::measure::Measure;
use super::selection::Selection;
use crate::analysis::Estimate;
use crate::score::Spread;

pub(super) fn judge(
    selection: &Selection,
    measure: &Measure,
    expected: Expectation,
) -> Result<(String, Verdict), Lacking> {
    match measure {
        Measure::ErrorReduction { systems, on, task } if selection.paper.is_some() => {
            Ok(of_effect(comparison::error_reduction(selection, systems, on, *task)?, expected))
        }
        _ => of_seeds(selection, measure, expected),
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

/// Any other figure holds if every seed gives it, and fails only if the whole interval of their
/// mean misses it. Where no spread is to be had, as for the data itself, that is the figure alone.
fn of_seeds(
    selection: &Selection,
    measure: &Measure,
    expected: Expectation,
) -> Result<(String, Verdict), Lacking> {
    let own = measure.compute(selection, None)?;
    let Spread { count, lowest, mean, highest, .. } = own;
    let decimals = if mean.fract() == 0.0 { 0 } else { 2 };
    let mut found = format!("{mean:.decimals$}");
    if count > 1 {
        found += &format!(" (seeds from {lowest:.1} to {highest:.1})");
    }
    if expected.is_met_by(lowest) && expected.is_met_by(highest) {
        return Ok((found, Verdict::Holds));
    }

    let mut spread = own;
    if let Some(lender) = selection.lender().filter(|_| count == 1 && !measure.is_of_corpus()) {
        spread = measure.compute(selection, Some(lender))?;
        let deviation = comparison::deviation(lender, spread)?;
        found += &format!("; one seed, which borrows the spread of {lender} (SD {deviation:.1})");
    }
    let margin = spread.deviation.map_or(0.0, |deviation| {
        comparison::margin(deviation.powi(2) / count as f64, (spread.count - 1) as f64)
    });
    Ok((found, short_of_holding(expected, mean - margin, mean + margin)))
}

fn short_of_holding(expected: Expectation, low: f64, high: f64) -> Verdict {
    if expected.is_met_between(low, high) { Verdict::WithinNoise } else { Verdict::DoesNotHold }
}
