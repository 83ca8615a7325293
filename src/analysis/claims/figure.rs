//! Judges one number against the published one, allowing for the variation between seeds.

use super::Verdict;
use super::comparison::seeds_needed;
use super::finding::{Lacking, Outcome};
use super::measure::{Figure, Measure};
use super::region::{CONFIDENCE, Region};
use super::selection::Selection;
use crate::analysis::{Estimate, SeedEstimate, SeedVariance};
use crate::score::Spread;

pub(super) fn judge(
    selection: &Selection,
    measure: &Measure,
    region: Region,
) -> Result<Outcome, Lacking> {
    match measure.figure(selection)? {
        Figure::Effect(effect) if selection.paper.is_some() => Ok(judge_estimate(effect, region)),
        // Without an entry in `[[papers]]`, the runs are the authors' own outputs, and have no seeds.
        Figure::Fixed(value) | Figure::Effect(SeedEstimate { value, .. }) => {
            Ok(judge_value(value, region))
        }
        Figure::OfRuns { system, measure } => {
            judge_seeds(selection, system, &selection.over_seeds(system, &measure)?, region)
        }
    }
}

fn judge_value(value: f64, region: Region) -> Outcome {
    Outcome::new(Verdict::holds_if(region.contains(value)), shown(value))
}

fn judge_estimate(estimate: SeedEstimate, region: Region) -> Outcome {
    let Estimate { value, low, high } = estimate.interval(CONFIDENCE);
    let verdict = region.decide(&[estimate]).verdict;
    let mut outcome =
        Outcome::new(verdict, format!("{value:.2} (90% interval {low:.1} to {high:.1})"));
    if verdict == Verdict::Undecided {
        outcome.found += &seeds_needed(region, &[estimate]);
    }
    outcome
}

/// Judges a figure that a system has once for each seed.
fn judge_seeds(
    selection: &Selection,
    system: &str,
    figures: &[f64],
    region: Region,
) -> Result<Outcome, Lacking> {
    let spread = Spread::of(figures).expect("a system has a run");
    let Some(variance) = SeedVariance::of(spread) else {
        // Such measures vary too differently between systems for a pooled variance to stand in.
        return match selection.paper.is_some_and(|paper| !paper.seed_spread.is_empty()) {
            true => Err(Lacking::because(format!("needs a second seed of {system}"))
                .with_detail(format!("the first seed gives {}", shown(spread.mean)))),
            false => Ok(judge_value(spread.mean, region)),
        };
    };
    let mut outcome = judge_estimate(SeedEstimate::mean(spread, variance), region);
    // Some measures jump between seeds, and then the mean alone describes none of them.
    let Spread { count, lowest, highest, .. } = spread;
    let agreeing = figures.iter().filter(|&&figure| region.contains(figure)).count();
    outcome.found += &format!(
        "; matches the paper in {agreeing} of {count} seeds, which give {lowest:.1} to {highest:.1}"
    );
    Ok(outcome)
}

/// A count has no decimals.
fn shown(value: f64) -> String {
    let decimals = if value.fract() == 0.0 { 0 } else { 2 };
    format!("{value:.decimals$}")
}
